"""The manual: its Markdown pages, drawn as HTML, with a search and the glossary."""
