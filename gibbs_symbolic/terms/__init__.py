"""The term normal form: rational function times powers times gamma functions of linear arguments."""
