# Draws on standard output: gnuplot THIS_FILE > PICTURE
set encoding utf8
set terminal pdfcairo size 7.00in,11.14in noenhanced font 'sans-serif,9' background '#ffffff' fontscale 0.75 linewidth 2
# x(d) and y(d) place a point d inches from the left and from the top.
x(d) = d / 7.000
y(d) = 1 - d / 11.140
unset key
set label "completion on generated data, 4 epochs" at screen 0.5, y(0.16) center font ',10.5'
set multiplot
set border 3 lw 0.7
set grid ytics lt 1 lc rgb '#e4e4e4' lw 0.5
set rmargin at screen x(6.80)
set arrow from screen x(0.62), y(0.39) to screen x(0.84), y(0.39) nohead lc rgb '#0072B2' lw 1.4
set label '' at screen x(0.73), y(0.39) point pt 7 ps 0.4 lc rgb '#0072B2'
set label "slack 0" at screen x(0.90), y(0.39)
set arrow from screen x(1.57), y(0.39) to screen x(1.79), y(0.39) nohead lc rgb '#E69F00' lw 1.4
set label '' at screen x(1.68), y(0.39) point pt 7 ps 0.4 lc rgb '#E69F00'
set label "slack 3" at screen x(1.85), y(0.39)

set tmargin at screen y(0.74)
set bmargin at screen y(2.64)
set lmargin at screen x(0.78)
set label "Speed" at graph 0, graph 1 offset 0,0.7 font ',8' tc rgb '#555555'
set xtics ("0" 0.03704, "5e-05" 0.24095, "0.0001" 0.44486, "0.00015" 0.64878, "0.0002" 0.85269) out nomirror scale 0.6 offset 0,0.3
set ytics ("0.05" 0.04074, "0.1" 0.23575, "0.15" 0.43077, "0.2" 0.62578, "0.25" 0.82079) out nomirror scale 0.6 offset 0.4,0
set label "delay in seconds" at graph 0.5, screen y(3.02) center
set label "ms a pass" at screen x(0.14), graph 0.5 center rotate by 90
$panel1_curve1 << END
0.03704 0.03704 0.03704
0.26852 0.52888 0.52888
0.50000 0.50382 0.50382
0.96296 0.96296 0.96296
END
$panel1_curve3 << END
0.03704 0.12418 0.12418
0.26852 0.39395 0.39395
0.50000 0.38056 0.38056
0.96296 0.67910 0.67910
END
plot [0:1][0:1] -1 with lines, \
     $panel1_curve1 using 1:2 with lines lc rgb '#0072B2' lw 1.4, \
     $panel1_curve1 using 1:2 with points pt 7 ps 0.4 lc rgb '#0072B2', \
     $panel1_curve3 using 1:2 with lines lc rgb '#E69F00' lw 1.4, \
     $panel1_curve3 using 1:2 with points pt 7 ps 0.4 lc rgb '#E69F00'
unset arrow
unset label
unset object

set tmargin at screen y(3.40)
set bmargin at screen y(5.30)
set lmargin at screen x(0.78)
set label "Progress in a pass" at graph 0, graph 1 offset 0,0.7 font ',8' tc rgb '#555555'
set xtics ("0" 0.03704, "5e-05" 0.24095, "0.0001" 0.44486, "0.00015" 0.64878, "0.0002" 0.85269) out nomirror scale 0.6 offset 0,0.3
set ytics ("2" 0.03704, "2.2" 0.22222, "2.4" 0.40741, "2.6" 0.59259, "2.8" 0.77778, "3" 0.96296) out nomirror scale 0.6 offset 0.4,0
set label "delay in seconds" at graph 0.5, screen y(5.68) center
set label "passes to the goal" at screen x(0.14), graph 0.5 center rotate by 90
$panel2_curve1 << END
0.03704 0.03704 0.03704
0.26852 0.03704 0.03704
0.50000 0.03704 0.03704
0.96296 0.03704 0.03704
END
$panel2_curve3 << END
0.03704 0.96296 0.96296
0.26852 0.96296 0.96296
0.50000 0.96296 0.96296
0.96296 0.96296 0.96296
END
plot [0:1][0:1] -1 with lines, \
     $panel2_curve1 using 1:2 with lines lc rgb '#0072B2' lw 1.4, \
     $panel2_curve1 using 1:2 with points pt 7 ps 0.4 lc rgb '#0072B2', \
     $panel2_curve3 using 1:2 with lines lc rgb '#E69F00' lw 1.4, \
     $panel2_curve3 using 1:2 with points pt 7 ps 0.4 lc rgb '#E69F00'
unset arrow
unset label
unset object

set tmargin at screen y(6.06)
set bmargin at screen y(7.96)
set lmargin at screen x(0.78)
set label "Both together" at graph 0, graph 1 offset 0,0.7 font ',8' tc rgb '#555555'
set xtics ("0" 0.03704, "5e-05" 0.24095, "0.0001" 0.44486, "0.00015" 0.64878, "0.0002" 0.85269) out nomirror scale 0.6 offset 0,0.3
set ytics ("0.0001" 0.00810, "0.0002" 0.19824, "0.0003" 0.38837, "0.0004" 0.57851, "0.0005" 0.76864, "0.0006" 0.95877) out nomirror scale 0.6 offset 0.4,0
set label "delay in seconds" at graph 0.5, screen y(8.34) center
set label "seconds to the goal" at screen x(0.14), graph 0.5 center rotate by 90
$panel3_curve1 << END
0.03704 0.03704 0.03704
0.26852 0.59168 0.59168
0.50000 0.52797 0.52797
0.96296 0.96296 0.96296
END
$panel3_curve3 << END
0.03704 0.22751 0.22751
0.26852 0.52113 0.52113
0.50000 0.51111 0.51111
0.96296 0.86307 0.86307
END
plot [0:1][0:1] -1 with lines, \
     $panel3_curve1 using 1:2 with lines lc rgb '#0072B2' lw 1.4, \
     $panel3_curve1 using 1:2 with points pt 7 ps 0.4 lc rgb '#0072B2', \
     $panel3_curve3 using 1:2 with lines lc rgb '#E69F00' lw 1.4, \
     $panel3_curve3 using 1:2 with points pt 7 ps 0.4 lc rgb '#E69F00'
unset arrow
unset label
unset object

set tmargin at screen y(8.72)
set bmargin at screen y(10.62)
set lmargin at screen x(1.71)
set label "Each run's answer; the yardsticks are black" at graph 0, graph 1 offset 0,0.7 font ',8' tc rgb '#555555'
set xtics ("0.853" 0.03304, "0.854" 0.13382, "0.855" 0.23459, "0.856" 0.33537, "0.857" 0.43615, "0.858" 0.53692, "0.859" 0.63770, "0.86" 0.73848, "0.861" 0.83926, "0.862" 0.94003) out nomirror scale 0.6 offset 0,0.3
set ytics ("BSP" 0.96296, "SSP slack 3" 0.86008, "BSP, 0.057 ms" 0.75720, "SSP slack 3, 0.057 ms" 0.65432, "BSP, 0.11 ms" 0.55144, "SSP slack 3, 0.11 ms" 0.44856, "BSP, 0.23 ms" 0.34568, "SSP slack 3, 0.23 ms" 0.24280, "BSP, random trees" 0.13992, "BSP, other seeds" 0.03704) out nomirror scale 0.6 offset 0.4,0
set label "test RMSE" at graph 0.5, screen y(11.00) center
set label "" at screen x(0.14), graph 0.5 center rotate by 90
$panel4_curve1 << END
0.45714 0.96296 0.96296
0.45714 0.96296 0.96296
END
$panel4_curve2 << END
0.68580 0.86008 0.86008
0.60997 0.86008 0.86008
END
$panel4_curve3 << END
0.45714 0.75720 0.75720
0.45714 0.75720 0.75720
END
$panel4_curve4 << END
0.31136 0.65432 0.65432
0.54592 0.65432 0.65432
END
$panel4_curve5 << END
0.45714 0.55144 0.55144
0.45714 0.55144 0.55144
END
$panel4_curve6 << END
0.96296 0.44856 0.44856
0.66847 0.44856 0.44856
END
$panel4_curve7 << END
0.45714 0.34568 0.34568
0.45714 0.34568 0.34568
END
$panel4_curve8 << END
0.03704 0.24280 0.24280
0.81477 0.24280 0.24280
END
$panel4_curve9 << END
0.45714 0.13992 0.13992
0.45714 0.13992 0.13992
END
$panel4_curve10 << END
0.45714 0.03704 0.03704
0.48793 0.03704 0.03704
END
plot [0:1][0:1] -1 with lines, \
     $panel4_curve1 using 1:2 with points pt 6 ps 0.55 lc rgb '#CC79A7', \
     $panel4_curve2 using 1:2 with points pt 6 ps 0.55 lc rgb '#0072B2', \
     $panel4_curve3 using 1:2 with points pt 6 ps 0.55 lc rgb '#E69F00', \
     $panel4_curve4 using 1:2 with points pt 6 ps 0.55 lc rgb '#009E73', \
     $panel4_curve5 using 1:2 with points pt 6 ps 0.55 lc rgb '#D55E00', \
     $panel4_curve6 using 1:2 with points pt 6 ps 0.55 lc rgb '#56B4E9', \
     $panel4_curve7 using 1:2 with points pt 6 ps 0.55 lc rgb '#CC79A7', \
     $panel4_curve8 using 1:2 with points pt 6 ps 0.55 lc rgb '#0072B2', \
     $panel4_curve9 using 1:2 with points pt 6 ps 0.55 lc rgb '#000000', \
     $panel4_curve10 using 1:2 with points pt 6 ps 0.55 lc rgb '#000000'
unset arrow
unset label
unset object
unset multiplot
