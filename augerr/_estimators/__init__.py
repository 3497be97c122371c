"""scikit-learn estimators, thin over the library."""
