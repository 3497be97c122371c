"""General linear models (thesis chapter 2). Rows are examples; leading axes are a batch."""
