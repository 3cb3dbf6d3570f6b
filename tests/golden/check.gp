# Draws on standard output: gnuplot THIS_FILE > PICTURE
set encoding utf8
set terminal pdfcairo size 7.00in,4.06in noenhanced font 'sans-serif,9' background '#ffffff' fontscale 0.75 linewidth 2
# x(d) and y(d) place a point d inches from the left and from the top.
x(d) = d / 7.000
y(d) = 1 - d / 4.060
unset key
set label "The outputs that are there against b.json" at screen 0.5, y(0.16) center font ',10.5'
set multiplot
set border 3 lw 0.7
set grid ytics lt 1 lc rgb '#e4e4e4' lw 0.5
set rmargin at screen x(6.80)
set arrow from screen x(0.62), y(0.39) to screen x(0.84), y(0.39) nohead lc rgb '#000000' lw 1 dt (5,3)
set label "tolerance" at screen x(0.90), y(0.39)
set label '' at screen x(1.83), y(0.39) point pt 2 ps 0.55 lc rgb '#882255'
set label "failed, with no tolerance (off the scale)" at screen x(2.00), y(0.39)
set label '' at screen x(5.23), y(0.39) point pt 7 ps 0.55 lc rgb '#D55E00'
set label "failed" at screen x(5.40), y(0.39)
set label '' at screen x(6.11), y(0.39) point pt 6 ps 0.55 lc rgb '#0072B2'
set label "passed" at screen x(6.28), y(0.39)

set tmargin at screen y(0.74)
set bmargin at screen y(3.54)
set lmargin at screen x(0.78)
set xtics ("0" 0.03704, "2" 0.22222, "4" 0.40741, "6" 0.59259, "8" 0.77778, "10" 0.96296) out nomirror scale 0.6 offset 0,0.3
set ytics ("10⁰" 0.13180, "10⁵" 0.42756, "10¹⁰" 0.72331) out nomirror scale 0.6 offset 0.4,0
set label "places that differ, the worst first" at graph 0.5, screen y(3.92) center
set label "gap over tolerance" at screen x(0.14), graph 0.5 center rotate by 90
$panel1_curve1 << END
0.03704 0.13180 0.13180
0.96296 0.13180 0.13180
END
set label "line 3" at 0.12963, 0.96296 left offset 0.6,0.4 font ',8'
$panel1_curve2 << END
0.12963 0.96296 0.96296
0.22222 0.96296 0.96296
END
set label "line 2, number 2" at 0.31481, 0.90381 left offset 0.6,-0.4 font ',8'
$panel1_curve3 << END
0.31481 0.90381 0.90381
END
set label "line 1, number 2" at 0.40741, 0.03704 left offset 0.6,0.4 font ',8'
$panel1_curve4 << END
0.40741 0.03704 0.03704
END
plot [0:1][0:1] -1 with lines, \
     $panel1_curve1 using 1:2 with lines lc rgb '#000000' lw 1 dt (5,3), \
     $panel1_curve2 using 1:2 with points pt 2 ps 0.55 lc rgb '#882255', \
     $panel1_curve3 using 1:2 with points pt 7 ps 0.55 lc rgb '#D55E00', \
     $panel1_curve4 using 1:2 with points pt 6 ps 0.55 lc rgb '#0072B2'
unset arrow
unset label
unset object
unset multiplot
