# Draws on standard output: gnuplot THIS_FILE > PICTURE
set encoding utf8
set terminal pdfcairo size 7.00in,2.14in noenhanced font 'sans-serif,9' background '#ffffff' fontscale 0.75 linewidth 2
# x(d) and y(d) place a point d inches from the left and from the top.
x(d) = d / 7.000
y(d) = 1 - d / 2.140
unset key
set label "Reductions of pitfalls on 3 ranks" at screen 0.5, y(0.16) center font ',10.5'
set multiplot
set border 3 lw 0.7
set grid ytics lt 1 lc rgb '#e4e4e4' lw 0.5
set rmargin at screen x(6.80)

set tmargin at screen y(0.52)
set bmargin at screen y(1.62)
set lmargin at screen x(0.78)
set label "53c68d3cee2d sum (pitfalls.cpp:30) ← main::{lambda#2}::_FUN (pitfalls.cpp:200) ← ma" at graph 0, graph 1 offset 0,0.7 font ',8' tc rgb '#555555'
set xtics ("0" 0.10317, "0.5" 0.23545, "1" 0.36772, "2" 0.50000, "4" 0.63228, "8" 0.76455, "16" 0.89683) out nomirror scale 0.6 offset 0,0.3
set ytics ("0" 0.00000, "50" 0.48077, "100" 0.96154) out nomirror scale 0.6 offset 0.4,0
set label "error, up to (ulps)" at graph 0.5, screen y(2.00) center
set label "share (%)" at screen x(0.14), graph 0.5 center rotate by 90
$panel1_curve1 << END
0.05026 0.00000 0.00000
0.05026 0.96154 0.00000
0.15608 0.96154 0.00000
0.15608 0.00000 0.00000

END
plot [0:1][0:1] -1 with lines, \
     $panel1_curve1 using 1:2:3 with filledcurves fc rgb '#0072B2' fs transparent solid 0.25 noborder, $panel1_curve1 using 1:2 with lines lc rgb '#0072B2' lw 0.6, $panel1_curve1 using 1:3 with lines lc rgb '#0072B2' lw 0.6
unset arrow
unset label
unset object
unset multiplot
