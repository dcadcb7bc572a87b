// Draws the page.
