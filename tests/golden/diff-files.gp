# Draws on standard output: gnuplot THIS_FILE > PICTURE
set encoding utf8
set terminal pdfcairo size 7.00in,2.24in noenhanced font 'sans-serif,9' background '#ffffff' fontscale 0.75 linewidth 2
# x(d) and y(d) place a point d inches from the left and from the top.
x(d) = d / 7.000
y(d) = 1 - d / 2.240
unset key
set label "Digits that agree in run.log:Press" at screen 0.5, y(0.16) center font ',10.5'
$tiles << END
1.5 2.5 -0.5 0.5 2
END
set label "White never changed. The ring is the worst element." at graph 0, screen y(0.40) font ',8' tc rgb '#555555'
set lmargin at screen x(0.78)
set rmargin at screen x(6.00)
set tmargin at screen y(0.52)
set bmargin at screen y(1.62)
set border 15 front lw 0.7
set xtics 1 out nomirror scale 0.6 format '%.0f'
set xlabel "line, from 0"
unset ytics
set palette defined (0 '#5b0f3b', 1 '#d55e00', 2 '#f0c542', 3 '#bfe3f5') maxcolors 18
set cbrange [-0.5:17.5]
set cbtics 4 scale 0
set cblabel 'digits kept'
plot [-0.5:3.5][0.5:-0.5] $tiles using 1:3:1:2:3:4:5 with boxxyerror fc palette fs solid noborder, '+' using (2):(0) every ::0::0 with points pt 6 ps 1.6 lc rgb '#000000'
