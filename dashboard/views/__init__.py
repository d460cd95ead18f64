"""One module for each page or family of pages, with the forms that sit on it."""
