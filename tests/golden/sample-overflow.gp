# Draws on standard output: gnuplot THIS_FILE > PICTURE
set encoding utf8
set terminal pdfcairo size 7.00in,4.28in noenhanced font 'sans-serif,9' background '#ffffff' fontscale 0.75 linewidth 2
# x(d) and y(d) place a point d inches from the left and from the top.
x(d) = d / 7.000
y(d) = 1 - d / 4.280
unset key
set label "Sum of 5 f16 values from standard input" at screen 0.5, y(0.16) center font ',10.5'
set multiplot
set clip two
set object rectangle from screen x(0.62), y(0.34) to screen x(0.84), y(0.44) noclip fc rgb '#CC79A7' fs transparent solid 0.3 border lc rgb '#CC79A7' lw 1
set label "FORA (70% not finite)" at screen x(0.90), y(0.39)
set object rectangle from screen x(2.58), y(0.34) to screen x(2.80), y(0.44) noclip fc rgb '#0072B2' fs transparent solid 0.3 border lc rgb '#0072B2' lw 1
set label "RORA (50% not finite)" at screen x(2.86), y(0.39)
set arrow from screen x(4.54), y(0.39) to screen x(4.76), y(0.39) nohead lc rgb '#707070' lw 0.7
set label "exact result" at screen x(4.82), y(0.39)
set arrow from screen x(0.62), y(0.61) to screen x(0.84), y(0.61) nohead lc rgb '#404040' lw 1 dt (5,3)
set label "± predicted RMS" at screen x(0.90), y(0.61)
set lmargin at screen x(0.62)
set rmargin at screen x(6.80)

set tmargin at screen y(0.96)
set bmargin at screen y(3.76)
set xrange [-1110.43573774:993.829181327]
set yrange [0:43.2]
set xtics 200 out nomirror scale 0.6 offset 0,0.3 format '%g'
set label "error (ulps)" at graph 0.5, screen y(4.14) center
set arrow from first 0, graph 0 to first 0, graph 1 nohead front lc rgb '#707070' lw 0.7
set arrow from first -793.186989303, graph 0 to first -793.186989303, graph 1 nohead front lc rgb '#CC79A7' lw 1 dt (5,3)
set arrow from first 793.186989303, graph 0 to first 793.186989303, graph 1 nohead front lc rgb '#CC79A7' lw 1 dt (5,3)
$panel1_series1 << END
-1061.0625 0
-1061.0625 25
-1026.9375 25
-1026.9375 0

-37.0625 0
-37.0625 5
-2.9375 5
-2.9375 0

END
set arrow from first -915.893443584, graph 0 to first -915.893443584, graph 1 nohead front lc rgb '#0072B2' lw 1 dt (5,3)
set arrow from first 915.893443584, graph 0 to first 915.893443584, graph 1 nohead front lc rgb '#0072B2' lw 1 dt (5,3)
$panel1_series2 << END
-1022.0625 0
-1022.0625 40
-987.9375 40
-987.9375 0

1.9375 0
1.9375 10
36.0625 10
36.0625 0

END
set border 3 lw 0.7
set ytics 10 out nomirror scale 0.6 offset 0.4,0 format '%g'
set grid ytics lt 1 lc rgb '#e4e4e4' lw 0.5
set label 'share of trees (%)' at screen x(0.14), graph 0.5 center rotate by 90
set label "bins of 16 ulps" at graph 1, 1 right offset 0,0.7 font ',8' tc rgb '#555555'
plot $panel1_series1 with filledcurves y=0 fc rgb '#CC79A7' fs transparent solid 0.3 noborder, \
     $panel1_series2 with filledcurves y=0 fc rgb '#0072B2' fs transparent solid 0.3 noborder, \
     $panel1_series1 with lines lc rgb '#CC79A7' lw 1, \
     $panel1_series2 with lines lc rgb '#0072B2' lw 1
unset arrow
unset label
unset object
unset multiplot
