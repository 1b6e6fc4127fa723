"""Between Orange's `Results` and `Table` and the core."""
