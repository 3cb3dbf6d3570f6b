redscope: this result has nothing to draw; ask for a .html or .csv file. 
