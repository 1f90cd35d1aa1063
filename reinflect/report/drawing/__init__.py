"""Charts, laid out once as marks that the page, SVG files and PDF files all paint."""
