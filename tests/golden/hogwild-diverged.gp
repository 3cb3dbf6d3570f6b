# Draws on standard output: gnuplot THIS_FILE > PICTURE
set encoding utf8
set terminal pdfcairo size 7.00in,4.06in noenhanced font 'sans-serif,9' background '#ffffff' fontscale 0.75 linewidth 2
# x(d) and y(d) place a point d inches from the left and from the top.
x(d) = d / 7.000
y(d) = 1 - d / 4.060
unset key
set label "svm on generated data, 8 epochs" at screen 0.5, y(0.16) center font ',10.5'
set multiplot
set border 3 lw 0.7
set grid ytics lt 1 lc rgb '#e4e4e4' lw 0.5
set rmargin at screen x(6.80)
set arrow from screen x(0.62), y(0.39) to screen x(0.84), y(0.39) nohead lc rgb '#CC79A7' lw 1.4
set label '' at screen x(0.73), y(0.39) point pt 7 ps 0.4 lc rgb '#CC79A7'
set label "hogwild" at screen x(0.90), y(0.39)

set tmargin at screen y(0.74)
set bmargin at screen y(3.54)
set lmargin at screen x(0.78)
set label "Progress until each diverged" at graph 0, graph 1 offset 0,0.7 font ',8' tc rgb '#555555'
set xtics ("0" 0.03704, "0.001" 0.19833, "0.002" 0.35962, "0.003" 0.52092, "0.004" 0.68221, "0.005" 0.84351) out nomirror scale 0.6 offset 0,0.3
set ytics ("0.5" 0.19897, "1" 0.50000, "2" 0.80103) out nomirror scale 0.6 offset 0.4,0
set label "seconds" at graph 0.5, screen y(3.92) center
set label "mean loss" at screen x(0.14), graph 0.5 center rotate by 90
$panel1_curve1 << END
0.03704 0.50000 0.50000

END
plot [0:1][0:1] -1 with lines, \
     $panel1_curve1 using 1:2 with lines lc rgb '#CC79A7' lw 1.4, \
     $panel1_curve1 using 1:2 with points pt 7 ps 0.4 lc rgb '#CC79A7'
unset arrow
unset label
unset object
unset multiplot
