package main

func Example() {
	main()
	// Output:
	// The original site
	//   span.price     collyheal
	//   $53.60         53.60    Brass Bowl G10         3.0
	//   $152.00        152.00   Cork Shelf H10         4.4
	//   $96.50         96.50    Stoneware Teapot I10   unrated
	//   $57.50         57.50    Bamboo Mirror J10      4.3
	//
	// The restyled site
	//   span.price     collyheal
	//   (blank)        53.60    Brass Bowl G10         3.0
	//   (blank)        152.00   Cork Shelf H10         4.4
	//   (blank)        96.50    Stoneware Teapot I10   unrated
	//   (blank)        57.50    Bamboo Mirror J10      4.3
}
