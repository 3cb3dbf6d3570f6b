# Draws on standard output: gnuplot THIS_FILE > PICTURE
set encoding utf8
set terminal pdfcairo size 7.00in,4.06in noenhanced font 'sans-serif,9' background '#ffffff' fontscale 0.75 linewidth 2
# x(d) and y(d) place a point d inches from the left and from the top.
x(d) = d / 7.000
y(d) = 1 - d / 4.060
unset key
set label "Speculation on streaming k-means: 10,000 points in 24 chunks, on 2 threads" at screen 0.5, y(0.16) center font ',10.5'
set multiplot
set border 3 lw 0.7
set grid ytics lt 1 lc rgb '#e4e4e4' lw 0.5
set rmargin at screen x(6.80)
set label '' at screen x(0.73), y(0.39) point pt 6 ps 0.55 lc rgb '#000000'
set label "in order" at screen x(0.90), y(0.39)
set label '' at screen x(1.76), y(0.39) point pt 6 ps 0.55 lc rgb '#0072B2'
set label "speculative" at screen x(1.93), y(0.39)

set tmargin at screen y(0.74)
set bmargin at screen y(3.54)
set lmargin at screen x(0.78)
set xtics ("12.5" 0.04659, "12.55" 0.21532, "12.6" 0.38405, "12.65" 0.55278, "12.7" 0.72151, "12.75" 0.89024) out nomirror scale 0.6 offset 0,0.3
set ytics ("0.2" 0.11973, "0.4" 0.33054, "0.6" 0.54135, "0.8" 0.75216, "1" 0.96296) out nomirror scale 0.6 offset 0.4,0
set label "mean square distance" at graph 0.5, screen y(3.92) center
set label "speed-up" at screen x(0.14), graph 0.5 center rotate by 90
$panel1_curve1 << END
0.96296 0.96296 0.96296
0.03704 0.96296 0.96296
END
$panel1_curve2 << END
0.52033 0.03704 0.03704
0.33522 0.06307 0.06307
END
plot [0:1][0:1] -1 with lines, \
     $panel1_curve1 using 1:2 with points pt 6 ps 0.55 lc rgb '#000000', \
     $panel1_curve2 using 1:2 with points pt 6 ps 0.55 lc rgb '#0072B2'
unset arrow
unset label
unset object
unset multiplot
