# Draws on standard output: gnuplot THIS_FILE > PICTURE
set encoding utf8
set terminal pdfcairo size 7.00in,4.94in noenhanced font 'sans-serif,9' background '#ffffff' fontscale 0.75 linewidth 2
# x(d) and y(d) place a point d inches from the left and from the top.
x(d) = d / 7.000
y(d) = 1 - d / 4.940
unset key
set label "Digits that p.npy:array keeps" at screen 0.5, y(0.16) center font ',10.5'
$tiles << END
0.5 1.5 1.5 2.5 13
1.5 2.5 1.5 2.5 11
2.5 3.5 1.5 2.5 9
3.5 4.5 1.5 2.5 7
4.5 5.5 1.5 2.5 5
5.5 6.5 1.5 2.5 3
6.5 7.5 1.5 2.5 1
0.5 1.5 2.5 3.5 13
1.5 2.5 2.5 3.5 11
2.5 3.5 2.5 3.5 9
3.5 4.5 2.5 3.5 7
4.5 5.5 2.5 3.5 5
5.5 6.5 2.5 3.5 3
6.5 7.5 2.5 3.5 1
0.5 1.5 3.5 4.5 13
1.5 2.5 3.5 4.5 11
2.5 3.5 3.5 4.5 9
3.5 4.5 3.5 4.5 7
4.5 5.5 3.5 4.5 5
5.5 6.5 3.5 4.5 3
6.5 7.5 3.5 4.5 1
0.5 1.5 4.5 5.5 13
1.5 2.5 4.5 5.5 11
2.5 3.5 4.5 5.5 9
3.5 4.5 4.5 5.5 7
4.5 5.5 4.5 5.5 5
5.5 6.5 4.5 5.5 3
6.5 7.5 4.5 5.5 1
END
set label "White never changed. The ring is the worst element." at graph 0, screen y(0.40) font ',8' tc rgb '#555555'
set lmargin at screen x(0.78)
set rmargin at screen x(6.00)
set tmargin at screen y(0.52)
set bmargin at screen y(4.32)
set border 15 front lw 0.7
set xtics 2 out nomirror scale 0.6 format '%.0f'
set xlabel "index 2 of 2"
set ytics 1 out nomirror scale 0.6 format '%.0f'
set ylabel "index 1 of 2"
set palette defined (0 '#5b0f3b', 1 '#d55e00', 2 '#f0c542', 3 '#bfe3f5') maxcolors 18
set cbrange [-0.5:17.5]
set cbtics 2 scale 0
set cblabel 'digits kept'
plot [-0.5:7.5][5.5:-0.5] $tiles using 1:3:1:2:3:4:5 with boxxyerror fc palette fs solid noborder, '+' using (7):(2) every ::0::0 with points pt 6 ps 1.6 lc rgb '#000000'
