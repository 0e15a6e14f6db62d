package main

func Example() {
	main()
	// Output:
	// 200 products: 200 right, 0 wrong or repeated, 0 missing
	// repaired: true
}
