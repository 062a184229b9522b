; The first claim of divisor_without_dividing.pgd: sat means that it holds.
; Spacer takes no variable divisor, so quotients and remainders are written out by their definition.
(set-logic HORN)
(declare-fun reach (Int Int Int Int Int) Bool)
(assert (forall ((N Int) (r Int) (k Int) (D Int) (u Int) (w Int))
  (=> (and (>= N 1) (>= D 3) (= (mod D 2) 1) (= N (+ (* u D) r)) (and (<= 0 r) (< r D)) (= N (+ (* w (- D 2)) k)) (and
    (<= 0 k) (< k (- D 2)))) (reach N D r k (* 4 (- w u))))))
(assert (forall ((N Int) (d Int) (r Int) (k Int) (q Int) (t Int))
  (=> (and (reach N d r k q) (<= (* d d) N) (distinct r 0) (= t (+ (- (* 2 r) k) q)) (< t 0)) (reach N (+ d 2) (+ t d
    2) r (+ q 4)))))
(assert (forall ((N Int) (d Int) (r Int) (k Int) (q Int) (t Int))
  (=> (and (reach N d r k q) (<= (* d d) N) (distinct r 0) (= t (+ (- (* 2 r) k) q)) (and (<= 0 t) (< t (+ d 2))))
    (reach N (+ d 2) t r q))))
(assert (forall ((N Int) (d Int) (r Int) (k Int) (q Int) (t Int))
  (=> (and (reach N d r k q) (<= (* d d) N) (distinct r 0) (= t (+ (- (* 2 r) k) q)) (>= t 0) (and (<= (+ d 2) t) (< t
    (+ (* 2 d) 4)))) (reach N (+ d 2) (- t d 2) r (- q 4)))))
(assert (forall ((N Int) (d Int) (r Int) (k Int) (q Int) (t Int))
  (=> (and (reach N d r k q) (<= (* d d) N) (distinct r 0) (= t (+ (- (* 2 r) k) q)) (>= t 0) (>= t (+ d 2)) (>= t (+
    (* 2 d) 4))) (reach N (+ d 2) (- t (* 2 d) 4) r (- q 8)))))
(assert (forall ((N Int) (d Int) (r Int) (k Int) (q Int) (u Int) (m Int))
  (=> (and (reach N d r k q) (= r 0) (= N (+ (* u d) m)) (and (< 0 m) (< m d))) false)))
(check-sat)
