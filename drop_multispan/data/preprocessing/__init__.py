"""From examples to the rows that training takes."""
