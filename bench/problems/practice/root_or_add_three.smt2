; The first claim of root_or_add_three.pgd, without its termination: sat means that it holds.
; A positive n is no square just if it lies strictly between two consecutive squares. Only n = 3 is stuck, so all the
; difficulty is in the termination.
(set-logic HORN)
(declare-fun reach (Int) Bool)
(assert (forall ((K Int))
  (=> (>= K 1) (reach (* 3 K)))))
(assert (forall ((n Int) (r Int))
  (=> (and (reach n) (and (<= 1 r) (<= r n)) (= (* r r) n)) (reach r))))
(assert (forall ((n Int) (r Int))
  (=> (and (reach n) (distinct n 3) (>= r 0) (and (< (* r r) n) (< n (* (+ r 1) (+ r 1))))) (reach (+ n 3)))))
(assert (forall ((n Int) (r Int))
  (=> (and (reach n) (>= r 0) (and (< (* r r) n) (< n (* (+ r 1) (+ r 1)))) (= n 3) (distinct n 3)) false)))
(check-sat)
