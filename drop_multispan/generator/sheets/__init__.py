"""Questions over whole sheets, each with its query."""
