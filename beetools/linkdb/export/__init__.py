"""The catalogue as a table, for spreadsheets."""
