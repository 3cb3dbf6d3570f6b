# Draws on standard output: gnuplot THIS_FILE > PICTURE
set encoding utf8
set terminal pdfcairo size 7.00in,8.48in noenhanced font 'sans-serif,9' background '#ffffff' fontscale 0.75 linewidth 2
# x(d) and y(d) place a point d inches from the left and from the top.
x(d) = d / 7.000
y(d) = 1 - d / 8.480
unset key
set label "64 bit flips in Poisson's equation on 2x2x2 elements of 3 points a side" at screen 0.5, y(0.16) center font ',10.5'
set multiplot
set border 3 lw 0.7
set grid ytics lt 1 lc rgb '#e4e4e4' lw 0.5
set rmargin at screen x(6.80)
set arrow from screen x(0.62), y(0.39) to screen x(0.84), y(0.39) nohead lc rgb '#56B4E9' lw 1.4
set label '' at screen x(0.73), y(0.39) point pt 7 ps 0.4 lc rgb '#56B4E9'
set label "masked" at screen x(0.90), y(0.39)
set arrow from screen x(1.50), y(0.39) to screen x(1.72), y(0.39) nohead lc rgb '#0072B2' lw 1.4
set label '' at screen x(1.61), y(0.39) point pt 7 ps 0.4 lc rgb '#0072B2'
set label "noise" at screen x(1.78), y(0.39)
set arrow from screen x(2.31), y(0.39) to screen x(2.53), y(0.39) nohead lc rgb '#009E73' lw 1.4
set label '' at screen x(2.42), y(0.39) point pt 7 ps 0.4 lc rgb '#009E73'
set label "tolerated" at screen x(2.59), y(0.39)
set arrow from screen x(3.41), y(0.39) to screen x(3.63), y(0.39) nohead lc rgb '#D55E00' lw 1.4
set label '' at screen x(3.52), y(0.39) point pt 7 ps 0.4 lc rgb '#D55E00'
set label "silent" at screen x(3.69), y(0.39)
set arrow from screen x(4.29), y(0.39) to screen x(4.51), y(0.39) nohead lc rgb '#000000' lw 1.4
set label '' at screen x(4.40), y(0.39) point pt 7 ps 0.4 lc rgb '#000000'
set label "crash" at screen x(4.57), y(0.39)
set arrow from screen x(5.10), y(0.39) to screen x(5.32), y(0.39) nohead lc rgb '#E69F00' lw 1.4
set label '' at screen x(5.21), y(0.39) point pt 7 ps 0.4 lc rgb '#E69F00'
set label "detected" at screen x(5.38), y(0.39)

set tmargin at screen y(0.74)
set bmargin at screen y(2.64)
set lmargin at screen x(0.78)
set label "Protection: none; bands are 95% intervals" at graph 0, graph 1 offset 0,0.7 font ',8' tc rgb '#555555'
set xtics ("0" 0.01389, "10" 0.16821, "20" 0.32253, "30" 0.47685, "40" 0.63117, "50" 0.78549, "60" 0.93981) out nomirror scale 0.6 offset 0,0.3
set ytics ("0" 0.03704, "20" 0.22222, "40" 0.40741, "60" 0.59259, "80" 0.77778, "100" 0.96296) out nomirror scale 0.6 offset 0.4,0
set label "bit (52 to 62: exponent; 63: sign), in fours" at graph 0.5, screen y(3.02) center
set label "% of flips" at screen x(0.14), graph 0.5 center rotate by 90
$panel1_curve1 << END
0.03704 0.31541 0.92075
0.09877 0.07925 0.68459
0.16049 0.03704 0.49064
0.22222 0.03704 0.49064
0.28395 0.03704 0.49064
0.34568 0.03704 0.49064
0.40741 0.03704 0.49064
0.46914 0.03704 0.49064
0.53086 0.03704 0.49064
0.59259 0.03704 0.49064
0.65432 0.03704 0.49064
0.71605 0.03704 0.49064
0.77778 0.03704 0.49064
0.83951 0.03704 0.49064
0.90123 0.07925 0.68459
0.96296 0.03704 0.49064
END
$panel1_curve2 << END
0.03704 0.73148 0.73148
0.09877 0.26852 0.26852
0.16049 0.03704 0.03704
0.22222 0.03704 0.03704
0.28395 0.03704 0.03704
0.34568 0.03704 0.03704
0.40741 0.03704 0.03704
0.46914 0.03704 0.03704
0.53086 0.03704 0.03704
0.59259 0.03704 0.03704
0.65432 0.03704 0.03704
0.71605 0.03704 0.03704
0.77778 0.03704 0.03704
0.83951 0.03704 0.03704
0.90123 0.26852 0.26852
0.96296 0.03704 0.03704
END
$panel1_curve4 << END
0.03704 0.07925 0.68459
0.09877 0.17596 0.82404
0.16049 0.50936 0.96296
0.22222 0.50936 0.96296
0.28395 0.50936 0.96296
0.34568 0.17596 0.82404
0.40741 0.17596 0.82404
0.46914 0.17596 0.82404
0.53086 0.17596 0.82404
0.59259 0.17596 0.82404
0.65432 0.17596 0.82404
0.71605 0.50936 0.96296
0.77778 0.31541 0.92075
0.83951 0.31541 0.92075
0.90123 0.07925 0.68459
0.96296 0.07925 0.68459
END
$panel1_curve5 << END
0.03704 0.26852 0.26852
0.09877 0.50000 0.50000
0.16049 0.96296 0.96296
0.22222 0.96296 0.96296
0.28395 0.96296 0.96296
0.34568 0.50000 0.50000
0.40741 0.50000 0.50000
0.46914 0.50000 0.50000
0.53086 0.50000 0.50000
0.59259 0.50000 0.50000
0.65432 0.50000 0.50000
0.71605 0.96296 0.96296
0.77778 0.73148 0.73148
0.83951 0.73148 0.73148
0.90123 0.26852 0.26852
0.96296 0.26852 0.26852
END
$panel1_curve7 << END
0.03704 0.03704 0.49064
0.09877 0.07925 0.68459
0.16049 0.03704 0.49064
0.22222 0.03704 0.49064
0.28395 0.03704 0.49064
0.34568 0.17596 0.82404
0.40741 0.07925 0.68459
0.46914 0.07925 0.68459
0.53086 0.17596 0.82404
0.59259 0.07925 0.68459
0.65432 0.07925 0.68459
0.71605 0.03704 0.49064
0.77778 0.07925 0.68459
0.83951 0.03704 0.49064
0.90123 0.07925 0.68459
0.96296 0.03704 0.49064
END
$panel1_curve8 << END
0.03704 0.03704 0.03704
0.09877 0.26852 0.26852
0.16049 0.03704 0.03704
0.22222 0.03704 0.03704
0.28395 0.03704 0.03704
0.34568 0.50000 0.50000
0.40741 0.26852 0.26852
0.46914 0.26852 0.26852
0.53086 0.50000 0.50000
0.59259 0.26852 0.26852
0.65432 0.26852 0.26852
0.71605 0.03704 0.03704
0.77778 0.26852 0.26852
0.83951 0.03704 0.03704
0.90123 0.26852 0.26852
0.96296 0.03704 0.03704
END
$panel1_curve10 << END
0.03704 0.03704 0.49064
0.09877 0.03704 0.49064
0.16049 0.03704 0.49064
0.22222 0.03704 0.49064
0.28395 0.03704 0.49064
0.34568 0.03704 0.49064
0.40741 0.07925 0.68459
0.46914 0.07925 0.68459
0.53086 0.03704 0.49064
0.59259 0.07925 0.68459
0.65432 0.07925 0.68459
0.71605 0.03704 0.49064
0.77778 0.03704 0.49064
0.83951 0.03704 0.49064
0.90123 0.03704 0.49064
0.96296 0.17596 0.82404
END
$panel1_curve11 << END
0.03704 0.03704 0.03704
0.09877 0.03704 0.03704
0.16049 0.03704 0.03704
0.22222 0.03704 0.03704
0.28395 0.03704 0.03704
0.34568 0.03704 0.03704
0.40741 0.26852 0.26852
0.46914 0.26852 0.26852
0.53086 0.03704 0.03704
0.59259 0.26852 0.26852
0.65432 0.26852 0.26852
0.71605 0.03704 0.03704
0.77778 0.03704 0.03704
0.83951 0.03704 0.03704
0.90123 0.03704 0.03704
0.96296 0.50000 0.50000
END
$panel1_curve13 << END
0.03704 0.03704 0.49064
0.09877 0.03704 0.49064
0.16049 0.03704 0.49064
0.22222 0.03704 0.49064
0.28395 0.03704 0.49064
0.34568 0.03704 0.49064
0.40741 0.03704 0.49064
0.46914 0.03704 0.49064
0.53086 0.03704 0.49064
0.59259 0.03704 0.49064
0.65432 0.03704 0.49064
0.71605 0.03704 0.49064
0.77778 0.03704 0.49064
0.83951 0.07925 0.68459
0.90123 0.07925 0.68459
0.96296 0.07925 0.68459
END
$panel1_curve14 << END
0.03704 0.03704 0.03704
0.09877 0.03704 0.03704
0.16049 0.03704 0.03704
0.22222 0.03704 0.03704
0.28395 0.03704 0.03704
0.34568 0.03704 0.03704
0.40741 0.03704 0.03704
0.46914 0.03704 0.03704
0.53086 0.03704 0.03704
0.59259 0.03704 0.03704
0.65432 0.03704 0.03704
0.71605 0.03704 0.03704
0.77778 0.03704 0.03704
0.83951 0.26852 0.26852
0.90123 0.26852 0.26852
0.96296 0.26852 0.26852
END
plot [0:1][0:1] -1 with lines, \
     $panel1_curve1 using 1:2:3 with filledcurves fc rgb '#56B4E9' fs transparent solid 0.25 noborder, $panel1_curve1 using 1:2 with lines lc rgb '#56B4E9' lw 0.6, $panel1_curve1 using 1:3 with lines lc rgb '#56B4E9' lw 0.6, \
     $panel1_curve2 using 1:2 with lines lc rgb '#56B4E9' lw 1.4, \
     $panel1_curve2 using 1:2 with points pt 7 ps 0.4 lc rgb '#56B4E9', \
     $panel1_curve4 using 1:2:3 with filledcurves fc rgb '#0072B2' fs transparent solid 0.25 noborder, $panel1_curve4 using 1:2 with lines lc rgb '#0072B2' lw 0.6, $panel1_curve4 using 1:3 with lines lc rgb '#0072B2' lw 0.6, \
     $panel1_curve5 using 1:2 with lines lc rgb '#0072B2' lw 1.4, \
     $panel1_curve5 using 1:2 with points pt 7 ps 0.4 lc rgb '#0072B2', \
     $panel1_curve7 using 1:2:3 with filledcurves fc rgb '#009E73' fs transparent solid 0.25 noborder, $panel1_curve7 using 1:2 with lines lc rgb '#009E73' lw 0.6, $panel1_curve7 using 1:3 with lines lc rgb '#009E73' lw 0.6, \
     $panel1_curve8 using 1:2 with lines lc rgb '#009E73' lw 1.4, \
     $panel1_curve8 using 1:2 with points pt 7 ps 0.4 lc rgb '#009E73', \
     $panel1_curve10 using 1:2:3 with filledcurves fc rgb '#D55E00' fs transparent solid 0.25 noborder, $panel1_curve10 using 1:2 with lines lc rgb '#D55E00' lw 0.6, $panel1_curve10 using 1:3 with lines lc rgb '#D55E00' lw 0.6, \
     $panel1_curve11 using 1:2 with lines lc rgb '#D55E00' lw 1.4, \
     $panel1_curve11 using 1:2 with points pt 7 ps 0.4 lc rgb '#D55E00', \
     $panel1_curve13 using 1:2:3 with filledcurves fc rgb '#000000' fs transparent solid 0.25 noborder, $panel1_curve13 using 1:2 with lines lc rgb '#000000' lw 0.6, $panel1_curve13 using 1:3 with lines lc rgb '#000000' lw 0.6, \
     $panel1_curve14 using 1:2 with lines lc rgb '#000000' lw 1.4, \
     $panel1_curve14 using 1:2 with points pt 7 ps 0.4 lc rgb '#000000'
unset arrow
unset label
unset object

set tmargin at screen y(3.40)
set bmargin at screen y(5.30)
set lmargin at screen x(0.78)
set label "Protection: residual; bands are 95% intervals" at graph 0, graph 1 offset 0,0.7 font ',8' tc rgb '#555555'
set xtics ("0" 0.01389, "10" 0.16821, "20" 0.32253, "30" 0.47685, "40" 0.63117, "50" 0.78549, "60" 0.93981) out nomirror scale 0.6 offset 0,0.3
set ytics ("0" 0.03704, "20" 0.22222, "40" 0.40741, "60" 0.59259, "80" 0.77778, "100" 0.96296) out nomirror scale 0.6 offset 0.4,0
set label "bit (52 to 62: exponent; 63: sign), in fours" at graph 0.5, screen y(5.68) center
set label "% of flips" at screen x(0.14), graph 0.5 center rotate by 90
$panel2_curve1 << END
0.03704 0.07925 0.68459
0.09877 0.03704 0.49064
0.16049 0.03704 0.49064
0.22222 0.03704 0.49064
0.28395 0.03704 0.49064
0.34568 0.03704 0.49064
0.40741 0.03704 0.49064
0.46914 0.03704 0.49064
0.53086 0.03704 0.49064
0.59259 0.03704 0.49064
0.65432 0.03704 0.49064
0.71605 0.03704 0.49064
0.77778 0.03704 0.49064
0.83951 0.03704 0.49064
0.90123 0.03704 0.49064
0.96296 0.03704 0.49064
END
$panel2_curve2 << END
0.03704 0.26852 0.26852
0.09877 0.03704 0.03704
0.16049 0.03704 0.03704
0.22222 0.03704 0.03704
0.28395 0.03704 0.03704
0.34568 0.03704 0.03704
0.40741 0.03704 0.03704
0.46914 0.03704 0.03704
0.53086 0.03704 0.03704
0.59259 0.03704 0.03704
0.65432 0.03704 0.03704
0.71605 0.03704 0.03704
0.77778 0.03704 0.03704
0.83951 0.03704 0.03704
0.90123 0.03704 0.03704
0.96296 0.03704 0.03704
END
$panel2_curve4 << END
0.03704 0.31541 0.92075
0.09877 0.50936 0.96296
0.16049 0.50936 0.96296
0.22222 0.50936 0.96296
0.28395 0.50936 0.96296
0.34568 0.50936 0.96296
0.40741 0.50936 0.96296
0.46914 0.50936 0.96296
0.53086 0.50936 0.96296
0.59259 0.50936 0.96296
0.65432 0.50936 0.96296
0.71605 0.50936 0.96296
0.77778 0.50936 0.96296
0.83951 0.50936 0.96296
0.90123 0.50936 0.96296
0.96296 0.50936 0.96296
END
$panel2_curve5 << END
0.03704 0.73148 0.73148
0.09877 0.96296 0.96296
0.16049 0.96296 0.96296
0.22222 0.96296 0.96296
0.28395 0.96296 0.96296
0.34568 0.96296 0.96296
0.40741 0.96296 0.96296
0.46914 0.96296 0.96296
0.53086 0.96296 0.96296
0.59259 0.96296 0.96296
0.65432 0.96296 0.96296
0.71605 0.96296 0.96296
0.77778 0.96296 0.96296
0.83951 0.96296 0.96296
0.90123 0.96296 0.96296
0.96296 0.96296 0.96296
END
plot [0:1][0:1] -1 with lines, \
     $panel2_curve1 using 1:2:3 with filledcurves fc rgb '#0072B2' fs transparent solid 0.25 noborder, $panel2_curve1 using 1:2 with lines lc rgb '#0072B2' lw 0.6, $panel2_curve1 using 1:3 with lines lc rgb '#0072B2' lw 0.6, \
     $panel2_curve2 using 1:2 with lines lc rgb '#0072B2' lw 1.4, \
     $panel2_curve2 using 1:2 with points pt 7 ps 0.4 lc rgb '#0072B2', \
     $panel2_curve4 using 1:2:3 with filledcurves fc rgb '#E69F00' fs transparent solid 0.25 noborder, $panel2_curve4 using 1:2 with lines lc rgb '#E69F00' lw 0.6, $panel2_curve4 using 1:3 with lines lc rgb '#E69F00' lw 0.6, \
     $panel2_curve5 using 1:2 with lines lc rgb '#E69F00' lw 1.4, \
     $panel2_curve5 using 1:2 with points pt 7 ps 0.4 lc rgb '#E69F00'
unset arrow
unset label
unset object

set tmargin at screen y(6.06)
set bmargin at screen y(7.96)
set lmargin at screen x(0.78)
set label "Right answers against time; lines are 95% intervals" at graph 0, graph 1 offset 0,0.7 font ',8' tc rgb '#555555'
set xtics ("1" 0.03704, "1.05" 0.21745, "1.1" 0.39786, "1.15" 0.57827, "1.2" 0.75868, "1.25" 0.93910) out nomirror scale 0.6 offset 0,0.3
set ytics ("75" 0.02260, "80" 0.21068, "85" 0.39875, "90" 0.58682, "95" 0.77489, "100" 0.96296) out nomirror scale 0.6 offset 0.4,0
set label "time, over the unprotected run's" at graph 0.5, screen y(8.34) center
set label "% right" at screen x(0.14), graph 0.5 center rotate by 90
$panel3_curve1 << END
0.03704 0.03704 0.03704
0.03704 0.67790 0.67790
END
set label "none" at 0.03704, 0.43401 left offset 0.6,0.4 font ',8'
$panel3_curve2 << END
0.03704 0.43401 0.43401
END
$panel3_curve3 << END
0.96296 0.74998 0.74998
0.96296 0.96296 0.96296
END
set label "residual" at 0.96296, 0.96296 right offset -0.6,-0.4 font ',8'
$panel3_curve4 << END
0.96296 0.96296 0.96296
END
plot [0:1][0:1] -1 with lines, \
     $panel3_curve1 using 1:2 with lines lc rgb '#000000' lw 1.4, \
     $panel3_curve2 using 1:2 with points pt 6 ps 0.55 lc rgb '#000000', \
     $panel3_curve3 using 1:2 with lines lc rgb '#000000' lw 1.4, \
     $panel3_curve4 using 1:2 with points pt 6 ps 0.55 lc rgb '#000000'
unset arrow
unset label
unset object
unset multiplot
