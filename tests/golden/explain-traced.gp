# Draws on standard output: gnuplot THIS_FILE > PICTURE
set encoding utf8
set terminal pdfcairo size 7.00in,5.82in noenhanced font 'sans-serif,9' background '#ffffff' fontscale 0.75 linewidth 2
# x(d) and y(d) place a point d inches from the left and from the top.
x(d) = d / 7.000
y(d) = 1 - d / 5.820
unset key
set label "mpirun -np {} rod, for 3 and 4" at screen 0.5, y(0.16) center font ',10.5'
set multiplot
set border 3 lw 0.7
set grid ytics lt 1 lc rgb '#e4e4e4' lw 0.5
set rmargin at screen x(6.80)
set arrow from screen x(0.62), y(0.39) to screen x(0.84), y(0.39) nohead lc rgb '#0072B2' lw 1.4
set label "differ at all" at screen x(0.90), y(0.39)
set arrow from screen x(2.01), y(0.39) to screen x(2.23), y(0.39) nohead lc rgb '#009E73' lw 1.4
set label "differ in the first eight digits" at screen x(2.29), y(0.39)
set arrow from screen x(4.76), y(0.39) to screen x(4.98), y(0.39) nohead lc rgb '#D55E00' lw 1.4
set label '' at screen x(4.87), y(0.39) point pt 7 ps 0.4 lc rgb '#D55E00'
set label "differ because of rod.c:32" at screen x(5.04), y(0.39)

set tmargin at screen y(0.74)
set bmargin at screen y(2.64)
set lmargin at screen x(0.78)
set label "The whole run, from a sample" at graph 0, graph 1 offset 0,0.7 font ',8' tc rgb '#555555'
set xtics ("0" 0.03670, "20" 0.16575, "40" 0.29480, "60" 0.42385, "80" 0.55289, "100" 0.68194, "120" 0.81099, "140" 0.94004) out nomirror scale 0.6 offset 0,0.3
set ytics ("100%%" 0.96296, "10%%" 0.65432, "1%%" 0.34568, "0.1%%" 0.03704) out nomirror scale 0.6 offset 0.4,0
set label "thousands of statements in the run with 4" at graph 0.5, screen y(3.02) center
set label "share of the results" at screen x(0.14), graph 0.5 center rotate by 90
$panel1_curve1 << END

























0.49487 0.34435 0.34435
0.51097 0.66576 0.66576
0.52707 0.67876 0.67876
0.55562 0.68815 0.68815
0.57175 0.68815 0.68815
0.58761 0.69809 0.69809
0.60333 0.70734 0.70734
0.61910 0.70734 0.70734
0.63481 0.70734 0.70734
0.65050 0.73178 0.73178
0.66618 0.73178 0.73178
0.68186 0.73311 0.73311
0.69753 0.74590 0.74590
0.71323 0.73902 0.73902
0.72882 0.72411 0.72411
0.74440 0.75244 0.75244
0.76009 0.73178 0.73178
0.77567 0.74590 0.74590
0.79135 0.74590 0.74590
0.80696 0.73178 0.73178
0.82260 0.74723 0.74723
0.83821 0.73902 0.73902
0.85379 0.75867 0.75867
0.86948 0.73178 0.73178
0.88506 0.73902 0.73902
0.90065 0.75867 0.75867
0.91623 0.74590 0.74590
0.93181 0.74590 0.74590
0.94737 0.75244 0.75244
0.96296 0.73902 0.73902
END
$panel1_curve2 << END
































0.61910 0.34435 0.34435
0.63481 0.34435 0.34435
0.65050 0.34435 0.34435
0.66618 0.34435 0.34435
0.68186 0.49294 0.49294
0.69753 0.53017 0.53017
0.71323 0.58452 0.58452
0.72882 0.56008 0.56008
0.74440 0.60518 0.60518
0.76009 0.58452 0.58452
0.77567 0.58452 0.58452
0.79135 0.62308 0.62308
0.80696 0.58452 0.58452
0.82260 0.60651 0.60651
0.83821 0.58452 0.58452
0.85379 0.62308 0.62308
0.86948 0.58452 0.58452
0.88506 0.58452 0.58452
0.90065 0.58452 0.58452
0.91623 0.58452 0.58452
0.93181 0.56008 0.56008
0.94737 0.58452 0.58452
0.96296 0.53017 0.53017
END
set label "rod.c:32" at 0.50943, 0.96296 left offset 0.6,0.4 font ',8'
$panel1_curve3 << END
0.50943 0.96296 0.96296
0.50943 0.03704 0.03704
END
plot [0:1][0:1] -1 with lines, \
     $panel1_curve1 using 1:2 with lines lc rgb '#0072B2' lw 1.4, \
     $panel1_curve2 using 1:2 with lines lc rgb '#009E73' lw 1.4, \
     $panel1_curve3 using 1:2 with lines lc rgb '#000000' lw 1 dt (5,3)
unset arrow
unset label
unset object

set tmargin at screen y(3.40)
set bmargin at screen y(5.30)
set lmargin at screen x(0.78)
set label "The recorded stretch" at graph 0, graph 1 offset 0,0.7 font ',8' tc rgb '#555555'
set xtics ("0" 0.01267, "20" 0.14642, "40" 0.28016, "60" 0.41391, "80" 0.54766, "100" 0.68141, "120" 0.81516, "140" 0.94891) out nomirror scale 0.6 offset 0,0.3
set ytics ("100%%" 0.96296, "10%%" 0.50000, "1%%" 0.03704) out nomirror scale 0.6 offset 0.4,0
set label "thousands of statements in the run with 4" at graph 0.5, screen y(5.68) center
set label "share of the results" at screen x(0.14), graph 0.5 center rotate by 90
$panel2_curve1 << END










0.52437 0.10534 0.10534
0.57310 0.19842 0.19842
0.62183 0.19825 0.19825
0.67057 0.20315 0.20315
0.71930 0.20573 0.20573
0.76803 0.20562 0.20562
0.81676 0.22396 0.22396
0.86550 0.18807 0.18807
0.91423 0.24867 0.24867
0.96296 0.23656 0.23656
END
set label "rod.c:32" at 0.50261, 0.96296 left offset 0.6,0.4 font ',8'
$panel2_curve3 << END
0.50261 0.96296 0.96296
0.50261 0.03704 0.03704
END
plot [0:1][0:1] -1 with lines, \
     $panel2_curve1 using 1:2 with lines lc rgb '#D55E00' lw 1.4, \
     $panel2_curve1 using 1:2 with points pt 7 ps 0.4 lc rgb '#D55E00', \
     $panel2_curve3 using 1:2 with lines lc rgb '#000000' lw 1 dt (5,3)
unset arrow
unset label
unset object
unset multiplot
