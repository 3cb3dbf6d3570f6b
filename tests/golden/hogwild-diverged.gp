# Draws on standard output: gnuplot THIS_FILE > PICTURE
set encoding utf8
set terminal pdfcairo size 7.00in,3.84in noenhanced font 'sans-serif,9' background '#ffffff' fontscale 0.75 linewidth 2
# x(d) and y(d) place a point d inches from the left and from the top.
x(d) = d / 7.000
y(d) = 1 - d / 3.840
unset key
set label "svm on generated data, 8 epochs" at screen 0.5, y(0.16) center font ',10.5'
set multiplot
set border 3 lw 0.7
set grid ytics lt 1 lc rgb '#e4e4e4' lw 0.5
set rmargin at screen x(6.80)

set tmargin at screen y(0.52)
set bmargin at screen y(3.32)
set lmargin at screen x(0.78)
set label "Progress in time" at graph 0, graph 1 offset 0,0.7 font ',8' tc rgb '#555555'
set xtics ("-0.5" 0.00000, "-0.4" 0.10000, "-0.3" 0.20000, "-0.2" 0.30000, "-0.1" 0.40000, "0" 0.50000, "0.1" 0.60000, "0.2" 0.70000, "0.3" 0.80000, "0.4" 0.90000, "0.5" 1.00000) out nomirror scale 0.6 offset 0,0.3
set ytics ("0.5" 0.19897, "1" 0.50000, "2" 0.80103) out nomirror scale 0.6 offset 0.4,0
set label "seconds" at graph 0.5, screen y(3.70) center
set label "mean loss" at screen x(0.14), graph 0.5 center rotate by 90
plot [0:1][0:1] -1 with lines
unset arrow
unset label
unset object
unset multiplot
