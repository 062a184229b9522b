; The first claim of fermat_factoring.pgd: sat means that it holds.
(set-logic HORN)
(declare-fun reach (Int Int Int Int) Bool)
(assert (forall ((N Int) (R Int))
  (=> (and (>= N 3) (>= R 1) (= (mod N 2) 1) (and (< (* (- R 1) (- R 1)) N) (<= N (* R R)))) (reach N (+ (* 2 R) 1) 1
    (- (* R R) N)))))
(assert (forall ((N Int) (u Int) (v Int) (r Int))
  (=> (and (reach N u v r) (> r 0)) (reach N u (+ v 2) (- r v)))))
(assert (forall ((N Int) (u Int) (v Int) (r Int))
  (=> (and (reach N u v r) (< r 0)) (reach N (+ u 2) v (+ r u)))))
(assert (forall ((N Int) (u Int) (v Int) (r Int))
  (=> (and (reach N u v r) (= r 0) (distinct (* (div (- u v) 2) (div (- (+ u v) 2) 2)) N)) false)))
(check-sat)
