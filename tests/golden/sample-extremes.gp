# Draws on standard output: gnuplot THIS_FILE > PICTURE
set encoding utf8
set terminal pdfcairo size 7.00in,4.06in noenhanced font 'sans-serif,9' background '#ffffff' fontscale 0.75 linewidth 2
# x(d) and y(d) place a point d inches from the left and from the top.
x(d) = d / 7.000
y(d) = 1 - d / 4.060
unset key
set label "Sum of 16 f64 values from standard input" at screen 0.5, y(0.16) center font ',10.5'
set multiplot
set clip two
set arrow from screen x(0.62), y(0.39) to screen x(0.84), y(0.39) nohead lc rgb '#000000' lw 1.4
set label "Canon" at screen x(0.90), y(0.39)
set arrow from screen x(1.43), y(0.39) to screen x(1.65), y(0.39) nohead lc rgb '#E69F00' lw 1.4
set label "ROLA" at screen x(1.71), y(0.39)
set arrow from screen x(2.17), y(0.39) to screen x(2.39), y(0.39) nohead lc rgb '#707070' lw 0.7
set label "exact result" at screen x(2.45), y(0.39)
set lmargin at screen x(0.62)
set rmargin at screen x(6.80)

set tmargin at screen y(0.74)
set bmargin at screen y(3.54)
set label "Least to greatest possible result" at graph 0, graph 1 offset 0,0.7 font ',8' tc rgb '#555555'
set xrange [-2.6775:3.8025]
set yrange [0:100]
set xtics 1 out nomirror scale 0.6 offset 0,0.3 format '%g'
set label "error (ulps)" at graph 0.5, screen y(3.92) center
set arrow from first 0, graph 0 to first 0, graph 1 nohead front lc rgb '#707070' lw 0.7
set arrow from first 1.0625, graph 0 to first 1.0625, graph 1 nohead front lc rgb '#000000' lw 1.4
$panel1_series2 << END
-1.9375 29.333
-1.9375 37.333

-1.9375 33.333
3.0625 33.333

3.0625 29.333
3.0625 37.333
END
set border 1 lw 0.7
unset ytics
unset grid
plot $panel1_series2 with lines lc rgb '#E69F00' lw 2
unset arrow
unset label
unset object
unset multiplot
