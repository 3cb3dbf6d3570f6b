# Draws on standard output: gnuplot THIS_FILE > PICTURE
set encoding utf8
set terminal pdfcairo size 7.00in,4.06in noenhanced font 'sans-serif,9' background '#ffffff' fontscale 0.75 linewidth 2
# x(d) and y(d) place a point d inches from the left and from the top.
x(d) = d / 7.000
y(d) = 1 - d / 4.060
unset key
set label "mpirun -np {} ./app, for 3 and 4" at screen 0.5, y(0.16) center font ',10.5'
set multiplot
set border 3 lw 0.7
set grid ytics lt 1 lc rgb '#e4e4e4' lw 0.5
set rmargin at screen x(6.80)
set label '' at screen x(0.73), y(0.39) point pt 6 ps 0.55 lc rgb '#D55E00'
set label "gap between the runs" at screen x(0.90), y(0.39)
set arrow from screen x(2.51), y(0.39) to screen x(2.73), y(0.39) nohead lc rgb '#0072B2' lw 1.4
set label '' at screen x(2.62), y(0.39) point pt 7 ps 0.4 lc rgb '#0072B2'
set label "what rounding does" at screen x(2.79), y(0.39)
set arrow from screen x(4.26), y(0.39) to screen x(4.48), y(0.39) nohead lc rgb '#0072B2' lw 1 dt (5,3)
set label "100 times that" at screen x(4.54), y(0.39)
set arrow from screen x(5.71), y(0.39) to screen x(5.93), y(0.39) nohead lc rgb '#000000' lw 1.4
set label '' at screen x(5.82), y(0.39) point pt 7 ps 0.4 lc rgb '#000000'
set label "first gap" at screen x(5.99), y(0.39)

set tmargin at screen y(0.74)
set bmargin at screen y(3.54)
set lmargin at screen x(0.78)
set xtics ("0" 0.03704, "1" 0.96296) out nomirror scale 0.6 offset 0,0.3
set ytics ("10⁻¹⁵" 0.09653, "10⁻¹⁴" 0.38392, "10⁻¹³" 0.67131, "10⁻¹²" 0.95870) out nomirror scale 0.6 offset 0.4,0
set label "reduction, counted from 0" at graph 0.5, screen y(3.92) center
set label "share of the value" at screen x(0.14), graph 0.5 center rotate by 90
$panel1_curve1 << END
0.03704 0.03704 0.03704
0.96296 0.30112 0.30112
END
$panel1_curve2 << END
0.03704 0.38818 0.38818
0.96296 0.38280 0.38280
END
$panel1_curve4 << END
0.03704 0.96296 0.96296
0.96296 0.95758 0.95758
END
$panel1_curve5 << END
0.03704 0.03704 0.03704
END
plot [0:1][0:1] -1 with lines, \
     $panel1_curve1 using 1:2 with points pt 6 ps 0.55 lc rgb '#D55E00', \
     $panel1_curve2 using 1:2 with lines lc rgb '#0072B2' lw 1.4, \
     $panel1_curve2 using 1:2 with points pt 7 ps 0.4 lc rgb '#0072B2', \
     $panel1_curve4 using 1:2 with lines lc rgb '#0072B2' lw 1 dt (5,3), \
     $panel1_curve5 using 1:2 with lines lc rgb '#000000' lw 1.4, \
     $panel1_curve5 using 1:2 with points pt 7 ps 0.4 lc rgb '#000000'
unset arrow
unset label
unset object
unset multiplot
