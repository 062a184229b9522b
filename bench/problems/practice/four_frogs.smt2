; The first claim of four_frogs.pgd: sat means that it holds.
; (u, v) is the frog that is leapt over; (a, b) and (c, d) are the frogs f and g of the claim.
(set-logic HORN)
(declare-fun reach (Int Int Int Int Int Int Int Int) Bool)
(assert (reach 0 0 1 0 0 1 1 1))
(assert (forall ((x0 Int) (y0 Int) (x1 Int) (y1 Int) (x2 Int) (y2 Int) (x3 Int) (y3 Int) (u Int) (v Int))
  (=> (and (reach x0 y0 x1 y1 x2 y2 x3 y3) (or (and (= u x1) (= v y1)) (and (= u x2) (= v y2)) (and (= u x3) (= v
    y3)))) (reach (- (* 2 u) x0) (- (* 2 v) y0) x1 y1 x2 y2 x3 y3))))
(assert (forall ((x0 Int) (y0 Int) (x1 Int) (y1 Int) (x2 Int) (y2 Int) (x3 Int) (y3 Int) (u Int) (v Int))
  (=> (and (reach x0 y0 x1 y1 x2 y2 x3 y3) (or (and (= u x0) (= v y0)) (and (= u x2) (= v y2)) (and (= u x3) (= v
    y3)))) (reach x0 y0 (- (* 2 u) x1) (- (* 2 v) y1) x2 y2 x3 y3))))
(assert (forall ((x0 Int) (y0 Int) (x1 Int) (y1 Int) (x2 Int) (y2 Int) (x3 Int) (y3 Int) (u Int) (v Int))
  (=> (and (reach x0 y0 x1 y1 x2 y2 x3 y3) (or (and (= u x0) (= v y0)) (and (= u x1) (= v y1)) (and (= u x3) (= v
    y3)))) (reach x0 y0 x1 y1 (- (* 2 u) x2) (- (* 2 v) y2) x3 y3))))
(assert (forall ((x0 Int) (y0 Int) (x1 Int) (y1 Int) (x2 Int) (y2 Int) (x3 Int) (y3 Int) (u Int) (v Int))
  (=> (and (reach x0 y0 x1 y1 x2 y2 x3 y3) (or (and (= u x0) (= v y0)) (and (= u x1) (= v y1)) (and (= u x2) (= v
    y2)))) (reach x0 y0 x1 y1 x2 y2 (- (* 2 u) x3) (- (* 2 v) y3)))))
(assert (forall ((x0 Int) (y0 Int) (x1 Int) (y1 Int) (x2 Int) (y2 Int) (x3 Int) (y3 Int) (a Int) (b Int) (c Int) (d Int))
  (=> (and (reach x0 y0 x1 y1 x2 y2 x3 y3) (or (and (= x0 a) (= y0 b)) (and (= x1 a) (= y1 b)) (and (= x2 a) (= y2 b))
    (and (= x3 a) (= y3 b))) (or (and (= x0 c) (= y0 d)) (and (= x1 c) (= y1 d)) (and (= x2 c) (= y2 d)) (and (= x3 c)
    (= y3 d))) (or (and (= x0 (- (+ a b) d)) (= y0 (- (+ b c) a))) (and (= x1 (- (+ a b) d)) (= y1 (- (+ b c) a)))
    (and (= x2 (- (+ a b) d)) (= y2 (- (+ b c) a))) (and (= x3 (- (+ a b) d)) (= y3 (- (+ b c) a)))) (or (and (= x0 (-
    (+ c b) d)) (= y0 (- (+ d c) a))) (and (= x1 (- (+ c b) d)) (= y1 (- (+ d c) a))) (and (= x2 (- (+ c b) d)) (= y2
    (- (+ d c) a))) (and (= x3 (- (+ c b) d)) (= y3 (- (+ d c) a)))) (> (+ (* (- a c) (- a c)) (* (- b d) (- b d)))
    1)) false)))
(check-sat)
