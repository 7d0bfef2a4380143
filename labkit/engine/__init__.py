"""A page's code in, its outputs out. The engine knows neither Markdown nor machine learning."""
