redscope: this result has nothing to draw; ask for a .html or .csv file. Only some orders print 1 kind of line, such as "step 2 residual 0.333333". Runs with exit status 134: seed 4, seed 5.
