; The first claim of passing_a_root.pgd: sat means that it holds.
; (u, v) is the next (p, q). If there is an integer root, one lies within abs(q). There is none just if the
; discriminant is negative or lies strictly between two consecutive squares.
(set-logic HORN)
(declare-fun reach (Int Int Bool) Bool)
(assert (reach 10 20 false))
(assert (forall ((p Int) (q Int) (met Bool) (u Int) (v Int) (x Int))
  (=> (and (reach p q met) (or (and (= u p) (or (= v (+ q 1)) (= v (- q 1)))) (and (= v q) (or (= u (+ p 1)) (= u (- p
    1))))) (= (+ (* x x) (* u x) v) 0)) (reach u v true))))
(assert (forall ((p Int) (q Int) (met Bool) (u Int) (v Int) (r Int))
  (=> (and (reach p q met) (or (and (= u p) (or (= v (+ q 1)) (= v (- q 1)))) (and (= v q) (or (= u (+ p 1)) (= u (- p
    1))))) (or (< (- (* u u) (* 4 v)) 0) (and (>= r 0) (and (< (* r r) (- (* u u) (* 4 v))) (< (- (* u u) (* 4 v)) (*
    (+ r 1) (+ r 1))))))) (reach u v met))))
(assert (forall ((p Int) (q Int) (met Bool))
  (=> (and (reach p q met) (= p 20) (= q 10) (not met)) false)))
(check-sat)
