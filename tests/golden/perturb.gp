redscope: this result has nothing to draw; ask for a .html or .csv file. Bit 0 of result 0 was flipped in call 1 on rank 0.
