"""From words at places on a page to headings, paragraphs and tables."""
