"""What the views of results share: the document, its status line, the settings form and publishing."""
