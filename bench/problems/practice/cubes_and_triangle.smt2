; The first claim of cubes_and_triangle.pgd: sat means that it holds.
(set-logic HORN)
(declare-fun reach (Int Int Int) Bool)
(assert (reach 0 0 0))
(assert (forall ((i Int) (plain Int) (cubes Int))
  (=> (reach i plain cubes) (reach (+ i 1) (+ plain (+ i 1)) (+ cubes (* (+ i 1) (+ i 1) (+ i 1)))))))
(assert (forall ((i Int) (plain Int) (cubes Int))
  (=> (and (reach i plain cubes) (distinct cubes (* plain plain))) false)))
(check-sat)
