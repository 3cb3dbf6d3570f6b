# Draws on standard output: gnuplot THIS_FILE > PICTURE
set encoding utf8
set terminal pdfcairo size 7.00in,5.82in noenhanced font 'sans-serif,9' background '#ffffff' fontscale 0.75 linewidth 2
# x(d) and y(d) place a point d inches from the left and from the top.
x(d) = d / 7.000
y(d) = 1 - d / 5.820
unset key
set label "Sum of 1,000 f64 values from U(0,1), their generator" at screen 0.5, y(0.16) center font ',10.5'
set multiplot
set clip two
set arrow from screen x(0.62), y(0.39) to screen x(0.84), y(0.39) nohead lc rgb '#000000' lw 1.4
set label "Canon" at screen x(0.90), y(0.39)
set object rectangle from screen x(1.43), y(0.34) to screen x(1.65), y(0.44) noclip fc rgb '#0072B2' fs transparent solid 0.3 border lc rgb '#0072B2' lw 1
set label "RORA" at screen x(1.71), y(0.39)
set object rectangle from screen x(2.17), y(0.34) to screen x(2.39), y(0.44) noclip fc rgb '#E69F00' fs transparent solid 0.3 border lc rgb '#E69F00' lw 1
set label "ROLA" at screen x(2.45), y(0.39)
set arrow from screen x(2.91), y(0.39) to screen x(3.13), y(0.39) nohead lc rgb '#707070' lw 0.7
set label "exact result" at screen x(3.19), y(0.39)
set arrow from screen x(4.22), y(0.39) to screen x(4.44), y(0.39) nohead lc rgb '#404040' lw 1 dt (5,3)
set label "± predicted RMS" at screen x(4.50), y(0.39)
set lmargin at screen x(0.62)
set rmargin at screen x(6.80)

set tmargin at screen y(0.74)
set bmargin at screen y(2.64)
set object rectangle from first -9.1880147704, graph 0 to first 2.77835832641, graph 1 behind fc rgb '#eeeeee' fs solid noborder
set xrange [-37.3079502834:31.8966816655]
set yrange [0:54]
set xtics 10 out nomirror scale 0.6 offset 0,0.3 format '%g'
set label "error (ulps)" at graph 0.5, screen y(3.02) center
set arrow from first 0, graph 0 to first 0, graph 1 nohead front lc rgb '#707070' lw 0.7
set arrow from first -26.2448157668, graph 0 to first -26.2448157668, graph 1 nohead front lc rgb '#000000' lw 1.4
$panel1_series2 << END
-8.30731576681 0
-8.30731576681 10
-7.78241342306 10
-7.78241342306 0

-4.30731576681 0
-4.30731576681 50
-3.78241342306 50
-3.78241342306 0

-2.30731576681 0
-2.30731576681 30
-1.78241342306 30
-1.78241342306 0

-0.307315766811 0
-0.307315766811 10
0.217586576939 10
0.217586576939 0

END
set arrow from first -29.3335471489, graph 0 to first -29.3335471489, graph 1 nohead front lc rgb '#E69F00' lw 1 dt (5,3)
set arrow from first 29.3335471489, graph 0 to first 29.3335471489, graph 1 nohead front lc rgb '#E69F00' lw 1 dt (5,3)
$panel1_series3 << END
-33.7072181106 0
-33.7072181106 10
-33.1823157668 10
-33.1823157668 0

-31.7072181106 0
-31.7072181106 10
-31.1823157668 10
-31.1823157668 0

-29.7072181106 0
-29.7072181106 10
-29.1823157668 10
-29.1823157668 0

-27.7072181106 0
-27.7072181106 40
-27.1823157668 40
-27.1823157668 0

-25.7072181106 0
-25.7072181106 10
-25.1823157668 10
-25.1823157668 0

-23.7072181106 0
-23.7072181106 10
-23.1823157668 10
-23.1823157668 0

-19.7072181106 0
-19.7072181106 10
-19.1823157668 10
-19.1823157668 0

END
set border 3 lw 0.7
set ytics 10 out nomirror scale 0.6 offset 0.4,0 format '%g'
set grid ytics lt 1 lc rgb '#e4e4e4' lw 0.5
set label 'share of trees (%)' at screen x(0.14), graph 0.5 center rotate by 90
set label "bins of 2 ulps" at graph 1, 1 right offset 0,0.7 font ',8' tc rgb '#555555'
plot $panel1_series2 with filledcurves y=0 fc rgb '#0072B2' fs transparent solid 0.3 noborder, \
     $panel1_series3 with filledcurves y=0 fc rgb '#E69F00' fs transparent solid 0.3 noborder, \
     $panel1_series2 with lines lc rgb '#0072B2' lw 1, \
     $panel1_series3 with lines lc rgb '#E69F00' lw 1
unset arrow
unset label
unset object

set tmargin at screen y(3.40)
set bmargin at screen y(5.30)
set label "The grey band: RORA" at graph 0, graph 1 offset 0,0.7 font ',8' tc rgb '#555555'
set xrange [-9.1880147704:2.77835832641]
set yrange [0:54]
set xtics 2 out nomirror scale 0.6 offset 0,0.3 format '%g'
set label "error (ulps)" at graph 0.5, screen y(5.68) center
set arrow from first 0, graph 0 to first 0, graph 1 nohead front lc rgb '#707070' lw 0.7
set arrow from first -2.33515932283, graph 0 to first -2.33515932283, graph 1 nohead front lc rgb '#0072B2' lw 1 dt (5,3)
set arrow from first 2.33515932283, graph 0 to first 2.33515932283, graph 1 nohead front lc rgb '#0072B2' lw 1 dt (5,3)
$panel2_series1 << END
-8.50702279806 0
-8.50702279806 10
-7.98212045431 10
-7.98212045431 0

-3.50702279806 0
-3.50702279806 50
-2.98212045431 50
-2.98212045431 0

-2.50702279806 0
-2.50702279806 30
-1.98212045431 30
-1.98212045431 0

0.492977201939 0
0.492977201939 10
1.01787954569 10
1.01787954569 0

END
set border 3 lw 0.7
set ytics 10 out nomirror scale 0.6 offset 0.4,0 format '%g'
set grid ytics lt 1 lc rgb '#e4e4e4' lw 0.5
set label 'share of trees (%)' at screen x(0.14), graph 0.5 center rotate by 90
set label "bins of 1 ulp" at graph 1, 1 right offset 0,0.7 font ',8' tc rgb '#555555'
plot $panel2_series1 with filledcurves y=0 fc rgb '#0072B2' fs transparent solid 0.3 noborder, \
     $panel2_series1 with lines lc rgb '#0072B2' lw 1
unset arrow
unset label
unset object
unset multiplot
