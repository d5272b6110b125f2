"""All that ships to the Hub with the weights. It imports nothing else of the package."""
