; The first claim of product_in_four_cases.pgd, without its termination: sat means that it holds.
(set-logic HORN)
(declare-fun reach (Int Int Int Int Int Int) Bool)
(assert (forall ((X Int) (Y Int))
  (=> (and (>= X 0) (>= Y 0)) (reach X Y X Y 1 0))))
(assert (forall ((X Int) (Y Int) (a Int) (b Int) (p Int) (q Int))
  (=> (and (reach X Y a b p q) (distinct a 0) (distinct b 0) (= (mod a 2) 0) (= (mod b 2) 0)) (reach X Y (div a 2)
    (div b 2) (* p 4) q))))
(assert (forall ((X Int) (Y Int) (a Int) (b Int) (p Int) (q Int))
  (=> (and (reach X Y a b p q) (distinct a 0) (distinct b 0) (= (mod a 2) 1) (= (mod b 2) 0)) (reach X Y (- a 1) b p
    (+ q (* b p))))))
(assert (forall ((X Int) (Y Int) (a Int) (b Int) (p Int) (q Int))
  (=> (and (reach X Y a b p q) (distinct a 0) (distinct b 0) (= (mod a 2) 0) (= (mod b 2) 1)) (reach X Y a (- b 1) p
    (+ q (* a p))))))
(assert (forall ((X Int) (Y Int) (a Int) (b Int) (p Int) (q Int))
  (=> (and (reach X Y a b p q) (distinct a 0) (distinct b 0) (= (mod a 2) 1) (= (mod b 2) 1)) (reach X Y (- a 1) (- b
    1) p (+ q (* (+ (- a 1) (- b 1) 1) p))))))
(assert (forall ((X Int) (Y Int) (a Int) (b Int) (p Int) (q Int))
  (=> (and (reach X Y a b p q) (or (= a 0) (= b 0)) (distinct q (* X Y))) false)))
(check-sat)
