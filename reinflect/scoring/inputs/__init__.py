"""From the files, folders and tables that a user names to gold, train and predictions per language."""
