; The first claim of division_by_counting.pgd, without its termination: sat means that it holds.
; Spacer takes no variable divisor, so quotient and remainder are written out by their definition.
(set-logic HORN)
(declare-fun reach (Int Int Int Int Int) Bool)
(assert (forall ((A Int) (B Int))
  (=> (and (>= A 0) (>= B 1)) (reach A B 0 0 A))))
(assert (forall ((A Int) (B Int) (q Int) (r Int) (left Int))
  (=> (and (reach A B q r left) (distinct left 0) (= (+ r 1) B)) (reach A B (+ q 1) 0 (- left 1)))))
(assert (forall ((A Int) (B Int) (q Int) (r Int) (left Int))
  (=> (and (reach A B q r left) (distinct left 0) (distinct (+ r 1) B)) (reach A B q (+ r 1) (- left 1)))))
(assert (forall ((A Int) (B Int) (q Int) (r Int) (left Int))
  (=> (and (reach A B q r left) (= left 0) (not (and (= A (+ (* q B) r)) (and (<= 0 r) (< r B))))) false)))
(check-sat)
