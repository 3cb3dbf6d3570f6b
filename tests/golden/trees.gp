# Draws on standard output: gnuplot THIS_FILE > PICTURE
set encoding utf8
set terminal pdfcairo size 7.00in,1.30in noenhanced font 'sans-serif,9' background '#ffffff' fontscale 0.75 linewidth 2
# x(d) and y(d) place a point d inches from the left and from the top.
x(d) = d / 7.000
y(d) = 1 - d / 1.300
unset key
set label "Reduction trees of 4 values" at screen 0.5, y(0.16) center font ',10.5'
set label "Canon" at 0.894, 0.440 center
set label "0" at 0.444, 1.150 center font ',8.0'
set label "1" at 0.744, 1.150 center font ',8.0'
set label "2" at 1.044, 1.150 center font ',8.0'
set label "3" at 1.344, 1.150 center font ',8.0'
set label "FORA trial 0" at 2.631, 0.440 center
set label "0" at 2.181, 1.150 center font ',8.0'
set label "1" at 2.481, 1.150 center font ',8.0'
set label "2" at 2.781, 1.150 center font ',8.0'
set label "3" at 3.081, 1.150 center font ',8.0'
set label "RORA trial 0" at 4.369, 0.440 center
set label "1" at 3.919, 1.150 center font ',8.0'
set label "0" at 4.219, 1.150 center font ',8.0'
set label "3" at 4.519, 1.150 center font ',8.0'
set label "2" at 4.819, 1.150 center font ',8.0'
set label "ROLA trial 0" at 6.106, 0.440 center
set label "1" at 5.656, 1.150 center font ',8.0'
set label "0" at 5.956, 1.150 center font ',8.0'
set label "3" at 6.256, 1.150 center font ',8.0'
set label "2" at 6.556, 1.150 center font ',8.0'
$branches << END
0.444 1.060 0x000000
0.444 0.920 0x000000
0.744 0.920 0x000000
0.744 1.060 0x000000

0.594 0.920 0x000000
0.594 0.780 0x000000
1.044 0.780 0x000000
1.044 1.060 0x000000

0.819 0.780 0x000000
0.819 0.640 0x000000
1.344 0.640 0x000000
1.344 1.060 0x000000

1.081 0.640 0x000000
1.081 0.570 0x000000

2.781 1.060 0xCC79A7
2.781 0.920 0xCC79A7
3.081 0.920 0xCC79A7
3.081 1.060 0xCC79A7

2.481 1.060 0xCC79A7
2.481 0.780 0xCC79A7
2.931 0.780 0xCC79A7
2.931 0.920 0xCC79A7

2.181 1.060 0xCC79A7
2.181 0.640 0xCC79A7
2.706 0.640 0xCC79A7
2.706 0.780 0xCC79A7

2.444 0.640 0xCC79A7
2.444 0.570 0xCC79A7

4.219 1.060 0x0072B2
4.219 0.920 0x0072B2
4.519 0.920 0x0072B2
4.519 1.060 0x0072B2

3.919 1.060 0x0072B2
3.919 0.780 0x0072B2
4.369 0.780 0x0072B2
4.369 0.920 0x0072B2

4.144 0.780 0x0072B2
4.144 0.640 0x0072B2
4.819 0.640 0x0072B2
4.819 1.060 0x0072B2

4.481 0.640 0x0072B2
4.481 0.570 0x0072B2

5.656 1.060 0xE69F00
5.656 0.920 0xE69F00
5.956 0.920 0xE69F00
5.956 1.060 0xE69F00

5.806 0.920 0xE69F00
5.806 0.780 0xE69F00
6.256 0.780 0xE69F00
6.256 1.060 0xE69F00

6.031 0.780 0xE69F00
6.031 0.640 0xE69F00
6.556 0.640 0xE69F00
6.556 1.060 0xE69F00

6.294 0.640 0xE69F00
6.294 0.570 0xE69F00

END
unset border
unset tics
set margins 0, 0, 0, 0
plot [0:7][1.300:0] $branches using 1:2:3 with lines lw 1.1 lc rgb variable
