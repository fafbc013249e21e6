"""What a page says, worked out once. Markdown, the site and the terminal only lay it out."""
