# Draws on standard output: gnuplot THIS_FILE > PICTURE
set encoding utf8
set terminal pdfcairo size 7.00in,5.82in noenhanced font 'sans-serif,9' background '#ffffff' fontscale 0.75 linewidth 2
# x(d) and y(d) place a point d inches from the left and from the top.
x(d) = d / 7.000
y(d) = 1 - d / 5.820
unset key
set label "Allreduce of 40 bf16 parameters over 12 workers, from normal(0,1)" at screen 0.5, y(0.16) center font ',10.5'
set multiplot
set border 3 lw 0.7
set grid ytics lt 1 lc rgb '#e4e4e4' lw 0.5
set rmargin at screen x(6.80)
set label '' at screen x(0.73), y(0.39) point pt 6 ps 0.55 lc rgb '#D55E00'
set label "bf16" at screen x(0.90), y(0.39)
set label '' at screen x(1.47), y(0.39) point pt 8 ps 0.55 lc rgb '#0072B2'
set label "f32 throughout" at screen x(1.64), y(0.39)
set arrow from screen x(2.82), y(0.39) to screen x(3.04), y(0.39) nohead lc rgb '#000000' lw 1 dt (5,3)
set label "lost above this" at screen x(3.10), y(0.39)
set label '' at screen x(4.46), y(0.39) point pt 2 ps 0.55 lc rgb '#009E73'
set label "f32 locally" at screen x(4.63), y(0.39)

set tmargin at screen y(0.74)
set bmargin at screen y(2.64)
set lmargin at screen x(0.78)
set label "All 40 elements; not shown: 40 exact in f32 throughout" at graph 0, graph 1 offset 0,0.7 font ',8' tc rgb '#555555'
set xtics ("1" 0.03704, "2" 0.21291, "5" 0.44541, "10" 0.62128, "20" 0.79716) out nomirror scale 0.6 offset 0,0.3
set ytics ("10⁻³" 0.03769, "2·10⁻³" 0.18914, "5·10⁻³" 0.38935, "10⁻²" 0.54080, "2·10⁻²" 0.69225, "5·10⁻²" 0.89246) out nomirror scale 0.6 offset 0.4,0
set label "condition number of the element, Σ|x| / |Σx|" at graph 0.5, screen y(3.02) center
set label "largest relative error" at screen x(0.14), graph 0.5 center rotate by 90
$panel1_curve1 << END
0.32917 0.46108 0.46108
0.12770 0.24538 0.24538
0.46681 0.36362 0.36362
0.51384 0.31240 0.31240
0.31539 0.43101 0.43101
0.30772 0.42805 0.42805
0.23640 0.39270 0.39270
0.14807 0.07397 0.07397
0.34813 0.23735 0.23735
0.56827 0.59364 0.59364
0.55266 0.32786 0.32786
0.47975 0.45574 0.45574
0.42394 0.61693 0.61693
0.47402 0.35661 0.35661
0.55925 0.59791 0.59791
0.44732 0.44039 0.44039
0.39144 0.36142 0.36142
0.30731 0.27222 0.27222
0.20519 0.44947 0.44947
0.13292 0.34785 0.34785
0.20961 0.25173 0.25173
0.53597 0.60999 0.60999
0.25408 0.43908 0.43908
0.20332 0.05367 0.05367
0.42779 0.50012 0.50012
0.77205 0.96296 0.96296
0.09905 0.38603 0.38603
0.61999 0.54490 0.54490
0.80912 0.75539 0.75539
0.36787 0.28399 0.28399
0.96296 0.89912 0.89912
0.53740 0.56395 0.56395
0.55729 0.57506 0.57506
0.32066 0.46309 0.46309
0.43395 0.38222 0.38222
0.43123 0.20096 0.20096
0.20320 0.37285 0.37285
0.53854 0.03704 0.03704
0.49592 0.10687 0.10687
0.23448 0.42330 0.42330
END
$panel1_curve2 << END
0.03704 0.94122 0.94122
0.96296 0.94122 0.94122
END
plot [0:1][0:1] -1 with lines, \
     $panel1_curve1 using 1:2 with points pt 6 ps 0.55 lc rgb '#D55E00', \
     $panel1_curve2 using 1:2 with lines lc rgb '#000000' lw 1 dt (5,3)
unset arrow
unset label
unset object

set tmargin at screen y(3.40)
set bmargin at screen y(5.30)
set lmargin at screen x(1.57)
set label "All elements; not shown: 2 exact in f32 throughout" at graph 0, graph 1 offset 0,0.7 font ',8' tc rgb '#555555'
set xtics ("0.002" 0.08166, "0.0025" 0.32498, "0.003" 0.52379, "0.0035" 0.69187, "0.004" 0.83748, "0.0045" 0.96591) out nomirror scale 0.6 offset 0,0.3
set ytics ("ring" 0.96296, "binomial" 0.50000, "exact, rounded once" 0.03704) out nomirror scale 0.6 offset 0.4,0
set label "relative error of the whole vector, in the 2-norm" at graph 0.5, screen y(5.68) center
set label "" at screen x(0.14), graph 0.5 center rotate by 90
$panel2_curve1 << END
0.96296 0.96296 0.96296
0.81593 0.50000 0.50000
0.03704 0.03704 0.03704
END
$panel2_curve2 << END
0.96296 0.96296 0.96296
0.31766 0.50000 0.50000
END
plot [0:1][0:1] -1 with lines, \
     $panel2_curve1 using 1:2 with points pt 6 ps 0.55 lc rgb '#D55E00', \
     $panel2_curve2 using 1:2 with points pt 2 ps 0.55 lc rgb '#009E73'
unset arrow
unset label
unset object
unset multiplot
