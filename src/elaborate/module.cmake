foreach(part digits fibonacci gcd inequalities powers xors)
  pagoda_embed(pagoda_elaborate ${PROJECT_SOURCE_DIR}/specs/library/${part}.pgd)
endforeach()
