; The first claim of wensley_division.pgd: sat means that it holds.
; Comparisons are multiplied through by Q and K, which are positive.
(set-logic HORN)
(declare-fun reach (Real Real Real Real Real Real Real) Bool)
(assert (forall ((p Int) (q Int) (k Int))
  (=> (and (and (<= 0 p) (< p q)) (>= k 1)) (reach (to_real p) (to_real q) (to_real k) 0.0 (/ (to_real q) 2.0) 1.0
    0.0))))
(assert (forall ((P Real) (Q Real) (K Real) (a Real) (b Real) (d Real) (y Real))
  (=> (and (reach P Q K a b d y) (>= (* d K) 1.0) (>= P (+ a b))) (reach P Q K (+ a b) (/ b 2.0) (/ d 2.0) (+ y (/ d
    2.0))))))
(assert (forall ((P Real) (Q Real) (K Real) (a Real) (b Real) (d Real) (y Real))
  (=> (and (reach P Q K a b d y) (>= (* d K) 1.0) (< P (+ a b))) (reach P Q K a (/ b 2.0) (/ d 2.0) y))))
(assert (forall ((P Real) (Q Real) (K Real) (a Real) (b Real) (d Real) (y Real))
  (=> (and (reach P Q K a b d y) (< (* d K) 1.0) (not (and (<= (* y Q) P) (< (* P K) (* (+ (* y K) 1.0) Q)))))
    false)))
(check-sat)
