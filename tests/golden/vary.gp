# Draws on standard output: gnuplot THIS_FILE > PICTURE
set encoding utf8
set terminal pdfcairo size 7.00in,4.06in noenhanced font 'sans-serif,9' background '#ffffff' fontscale 0.75 linewidth 2
# x(d) and y(d) place a point d inches from the left and from the top.
x(d) = d / 7.000
y(d) = 1 - d / 4.060
unset key
set label "Number 4:1, which is 0.60000000000000009 in the library's own order" at screen 0.5, y(0.16) center font ',10.5'
set multiplot
set clip two
set object rectangle from screen x(0.62), y(0.34) to screen x(0.84), y(0.44) noclip fc rgb '#0072B2' fs transparent solid 0.3 border lc rgb '#0072B2' lw 1
set label "orders" at screen x(0.90), y(0.39)
set arrow from screen x(1.50), y(0.39) to screen x(1.72), y(0.39) nohead lc rgb '#000000' lw 1.4
set label "native" at screen x(1.78), y(0.39)
set lmargin at screen x(0.62)
set rmargin at screen x(6.80)

set tmargin at screen y(0.74)
set bmargin at screen y(3.54)
set xrange [-3.33066907388:2.22044604925]
set yrange [0:72]
set xtics 1 out nomirror scale 0.6 offset 0,0.3 format '%g'
set label "change (× 10⁻¹⁶)" at graph 0.5, screen y(3.92) center
$panel1_series1 << END
-1.40133130794 0
-1.40133130794 33.333
-0.818572640227 33.333
-0.818572640227 0

-0.291108283312 0
-0.291108283312 66.667
0.291650384399 66.667
0.291650384399 0

END
set arrow from first 0, graph 0 to first 0, graph 1 nohead front lc rgb '#000000' lw 1.4
set border 3 lw 0.7
set ytics 20 out nomirror scale 0.6 offset 0.4,0 format '%g'
set grid ytics lt 1 lc rgb '#e4e4e4' lw 0.5
set label 'share of orders (%)' at screen x(0.14), graph 0.5 center rotate by 90
set label "bins of 1.1e-16" at graph 1, 1 right offset 0,0.7 font ',8' tc rgb '#555555'
plot $panel1_series1 with filledcurves y=0 fc rgb '#0072B2' fs transparent solid 0.3 noborder, \
     $panel1_series1 with lines lc rgb '#0072B2' lw 1
unset arrow
unset label
unset object
unset multiplot
