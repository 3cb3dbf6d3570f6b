redscope: this result has nothing to draw; ask for a .html or .csv file. Runs with exit status 134: seed 4, seed 5.
