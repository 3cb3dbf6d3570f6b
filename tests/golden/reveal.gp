# Draws on standard output: gnuplot THIS_FILE > PICTURE
set encoding utf8
set terminal pdfcairo size 7.00in,1.16in noenhanced font 'sans-serif,9' background '#ffffff' fontscale 0.75 linewidth 2
# x(d) and y(d) place a point d inches from the left and from the top.
x(d) = d / 7.000
y(d) = 1 - d / 1.160
unset key
set label "MPI_Allreduce of 1 f64 value on 3 ranks" at screen 0.5, y(0.16) center font ',10.5'
set label "every element" at 3.500, 0.440 center
set label "0" at 3.200, 1.010 center font ',8.0'
set label "1" at 3.500, 1.010 center font ',8.0'
set label "2" at 3.800, 1.010 center font ',8.0'
$branches << END
3.200 0.920 0x0072B2
3.200 0.780 0x0072B2
3.500 0.780 0x0072B2
3.500 0.920 0x0072B2

3.350 0.780 0x0072B2
3.350 0.640 0x0072B2
3.800 0.640 0x0072B2
3.800 0.920 0x0072B2

3.575 0.640 0x0072B2
3.575 0.570 0x0072B2

END
unset border
unset tics
set margins 0, 0, 0, 0
plot [0:7][1.160:0] $branches using 1:2:3 with lines lw 1.1 lc rgb variable
