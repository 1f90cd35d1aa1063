"""What input may measure. Each limit is far above any public data, and past it a file is refused at once."""

MAX_LINE_BYTES = 100_000
MAX_CELLS = 200_000_000  # in a text file, empty ones included
MAX_WORD_LENGTH = 1_000  # characters; the longest word of the 2021 task has 93
MAX_BUNDLE_LENGTH = 500  # characters
MAX_TAG_DEPTH = 8  # parentheses within parentheses; public data has 2
MAX_BUNDLES = 500_000  # distinct ones in a file
MAX_PARADIGM_CELLS = 5_000_000  # in a table with a column for each bundle
MAX_WORKBOOK_BYTES = 500_000_000  # once unzipped
MAX_WORKBOOK_CELLS = 10_000_000  # in all sheets, empty ones before a row's last included
MAX_WORKBOOK_ROWS = 4_000_000  # in all sheets
MAX_SHEET_ROWS = 1_048_576  # Excel's own
MAX_SHEET_COLUMNS = 16_384  # likewise
MAX_TEXT_PER_WORKBOOK_BYTE = 50  # characters in all cells; a workbook stores a repeated text once
