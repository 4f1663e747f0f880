S My neighbour often brings a key .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Her uncles live in Cairo .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our student should eat a pear on Wednesday .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The sister sometimes goes to cinema .
A 5 5|||M:DET|||the|||REQUIRED|||-NONE-|||0

S He plans to walk the station .
A 4 4|||M:PREP|||to|||REQUIRED|||-NONE-|||0

S You should eating a pear .
A 2 3|||R:VERB:FORM|||eat|||REQUIRED|||-NONE-|||0

S The uncles never wash an spoon .
A 4 5|||R:DET|||a|||REQUIRED|||-NONE-|||0

S Do Maria sell a ticket ?
A 0 1|||R:VERB:SVA|||Does|||REQUIRED|||-NONE-|||0

S Last week emma carried four umbrellas .
A 2 3|||R:ORTH|||Emma|||REQUIRED|||-NONE-|||0

S The student does not going to the airport .
A 4 5|||R:VERB:FORM|||go|||REQUIRED|||-NONE-|||0

S There is a pear in the garage .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S last year Anna sold an pear .
A 0 1|||R:ORTH|||Last|||REQUIRED|||-NONE-|||0
A 4 5|||R:DET|||a|||REQUIRED|||-NONE-|||0

S The doctor do not buy a big umbrella .
A 2 3|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0

S They takes a bag every morning .
A 1 2|||R:VERB:SVA|||take|||REQUIRED|||-NONE-|||0

S Last year you washed a cup .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Her neighbour ate an onion last night .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our neighbours bring a coat last year .
A 2 3|||R:VERB:TENSE|||brought|||REQUIRED|||-NONE-|||0

S Last week he borrows four coats .
A 3 4|||R:VERB:TENSE|||borrowed|||REQUIRED|||-NONE-|||0

S my doctors take two spoon after work .
A 0 1|||R:ORTH|||My|||REQUIRED|||-NONE-|||0
A 4 5|||R:NOUN:NUM|||spoons|||REQUIRED|||-NONE-|||0

S When does my sister bring six eggs ?
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S He hope to drive to the cinema .
A 1 2|||R:VERB:SVA|||hopes|||REQUIRED|||-NONE-|||0

S I do not finishing an essay .
A 3 4|||R:VERB:FORM|||finish|||REQUIRED|||-NONE-|||0

S I borrowed an coat last night .
A 2 3|||R:DET|||a|||REQUIRED|||-NONE-|||0

S She can wait for bus on Wednesday .
A 4 4|||M:DET|||the|||REQUIRED|||-NONE-|||0

S Last week she carried an umbrella .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S There is a biscuit in the bedroom .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S We bring six cameras every morning .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S They takes an old phone at home .
A 1 2|||R:VERB:SVA|||take|||REQUIRED|||-NONE-|||0

S Our brother is carry a chair .
A 3 4|||R:VERB:FORM|||carrying|||REQUIRED|||-NONE-|||0

S The friends borrow a unusual key every day .
A 3 4|||R:DET|||an|||REQUIRED|||-NONE-|||0

S When does she drive to the market ?
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The driver waits for for the train after work .
A 3 4|||U:PREP||||||REQUIRED|||-NONE-|||0

S She does not selling a pear .
A 3 4|||R:VERB:FORM|||sell|||REQUIRED|||-NONE-|||0

S The friend very tired today .
A 2 2|||M:VERB|||is|||REQUIRED|||-NONE-|||0

S The doctors do not sell a biscuit .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S There are four bags in the garage .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S She needs to go to the airport .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S His doctor is bring an unusual umbrella now .
A 3 4|||R:VERB:FORM|||bringing|||REQUIRED|||-NONE-|||0

S Our neighbour does not washing six plates .
A 4 5|||R:VERB:FORM|||wash|||REQUIRED|||-NONE-|||0

S There are five cake in the garden .
A 3 4|||R:NOUN:NUM|||cakes|||REQUIRED|||-NONE-|||0

S There are two onions in the garage .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The uncle finished a poem last year .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Her cousin plans to driving to the museum .
A 4 5|||R:VERB:FORM|||drive|||REQUIRED|||-NONE-|||0

S His teacher must listening to the song .
A 3 4|||R:VERB:FORM|||listen|||REQUIRED|||-NONE-|||0

S His doctors do not drive of the museum .
A 5 6|||R:PREP|||to|||REQUIRED|||-NONE-|||0

S Our doctor is borrowing an ticket now .
A 4 5|||R:DET|||a|||REQUIRED|||-NONE-|||0

S His neighbour interested in history .
A 2 2|||M:VERB|||is|||REQUIRED|||-NONE-|||0

S This morning i sold ten envelope .
A 2 3|||R:ORTH|||I|||REQUIRED|||-NONE-|||0
A 5 6|||R:NOUN:NUM|||envelopes|||REQUIRED|||-NONE-|||0

S Peter bought umbrella last night .
A 2 2|||M:DET|||an|||REQUIRED|||-NONE-|||0

S She is carry a chair now .
A 2 3|||R:VERB:FORM|||carrying|||REQUIRED|||-NONE-|||0

S Why does we take four plates ?
A 1 2|||R:VERB:SVA|||do|||REQUIRED|||-NONE-|||0

S The sister has an unusual umbrella .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Anna wash a cup at home .
A 1 2|||R:VERB:SVA|||washes|||REQUIRED|||-NONE-|||0

S She waits for the train last year .
A 1 2|||R:VERB:TENSE|||waited|||REQUIRED|||-NONE-|||0

S Anna never buy a small coat .
A 2 3|||R:VERB:SVA|||buys|||REQUIRED|||-NONE-|||0

S Our neighbours never washes ten spoons .
A 3 4|||R:VERB:SVA|||wash|||REQUIRED|||-NONE-|||0

S When do our cousin buying a phone ?
A 1 2|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0
A 4 5|||R:VERB:FORM|||buy|||REQUIRED|||-NONE-|||0

S He always washes an spoon .
A 3 4|||R:DET|||a|||REQUIRED|||-NONE-|||0

S Anna waited to the taxi last night .
A 2 3|||R:PREP|||for|||REQUIRED|||-NONE-|||0

S Emma go to the market every week .
A 1 2|||R:VERB:SVA|||goes|||REQUIRED|||-NONE-|||0

S She has a new camera .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S You finishes four emails at home .
A 1 2|||R:VERB:SVA|||finish|||REQUIRED|||-NONE-|||0

S The cousin lives in madrid .
A 4 5|||R:ORTH|||Madrid|||REQUIRED|||-NONE-|||0

S Clara is good at at history .
A 3 4|||U:PREP||||||REQUIRED|||-NONE-|||0

S They are selling a big bag now .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S There are six envelopes in the garage .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last night I write an essay .
A 3 4|||R:VERB:TENSE|||wrote|||REQUIRED|||-NONE-|||0

S He listened of the song last year .
A 2 3|||R:PREP|||to|||REQUIRED|||-NONE-|||0

S his doctor usually sits in the kitchen .
A 0 1|||R:ORTH|||His|||REQUIRED|||-NONE-|||0

S they are keen on on science .
A 0 1|||R:ORTH|||They|||REQUIRED|||-NONE-|||0
A 3 4|||U:PREP||||||REQUIRED|||-NONE-|||0

S Anna does not walk to the beach .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S There is an onion in the garden .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S They are keen on on tennis .
A 3 4|||U:PREP||||||REQUIRED|||-NONE-|||0

S Her doctor listened to the radio yesterday .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S I drive to the park last night .
A 1 2|||R:VERB:TENSE|||drove|||REQUIRED|||-NONE-|||0

S My driver always listens to the radio .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S My students are tired to art .
A 4 5|||R:PREP|||of|||REQUIRED|||-NONE-|||0

S The doctor finishes a article every morning .
A 3 4|||R:DET|||an|||REQUIRED|||-NONE-|||0

S The neighbour never buys two coat .
A 5 6|||R:NOUN:NUM|||coats|||REQUIRED|||-NONE-|||0

S I take an nice lamp every week .
A 2 3|||R:DET|||a|||REQUIRED|||-NONE-|||0

S She took camera yesterday .
A 2 2|||M:DET|||a|||REQUIRED|||-NONE-|||0

S The sisters need to take two plates .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Does he finish two article ?
A 4 5|||R:NOUN:NUM|||articles|||REQUIRED|||-NONE-|||0

S Last week our neighbour went to the hospital .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Yesterday I walked to the station .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last night Lucy walked to the station .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last year our uncle borrowed a umbrella .
A 5 6|||R:DET|||an|||REQUIRED|||-NONE-|||0

S I do not bring five cakes .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The driver borrows new key every day .
A 3 3|||M:DET|||a|||REQUIRED|||-NONE-|||0

S Our friends writes three poems every week .
A 2 3|||R:VERB:SVA|||write|||REQUIRED|||-NONE-|||0

S Her doctors are good at tennis .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S He must eat an pear .
A 3 4|||R:DET|||a|||REQUIRED|||-NONE-|||0

S When do my sisters buy an apple ?
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The student will carry three umbrellas tomorrow .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The doctor works Tokyo .
A 3 3|||M:PREP|||in|||REQUIRED|||-NONE-|||0

S There is a ticket in the kitchen .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our driver works in tokyo .
A 4 5|||R:ORTH|||Tokyo|||REQUIRED|||-NONE-|||0

S Our sister is carry three envelopes .
A 3 4|||R:VERB:FORM|||carrying|||REQUIRED|||-NONE-|||0

S her drivers are bringing a key now .
A 0 1|||R:ORTH|||Her|||REQUIRED|||-NONE-|||0

S Lucy do not finish six letters .
A 1 2|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0

S Our driver is driving to the park .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last night our sister sold an orange .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our driver lives in Madrid .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Peter is buy an old camera now .
A 2 3|||R:VERB:FORM|||buying|||REQUIRED|||-NONE-|||0

S Our uncles has a cheap ticket .
A 2 3|||R:VERB:SVA|||have|||REQUIRED|||-NONE-|||0

S Our students have a small chair .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S There is a plate in in the garden .
A 4 5|||U:PREP||||||REQUIRED|||-NONE-|||0

S Her brother takes two ticket at home .
A 4 5|||R:NOUN:NUM|||tickets|||REQUIRED|||-NONE-|||0

S He can eat ten pears .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S His sister does not carrying a big lamp .
A 4 5|||R:VERB:FORM|||carry|||REQUIRED|||-NONE-|||0

S Yesterday you finish a poem .
A 2 3|||R:VERB:TENSE|||finished|||REQUIRED|||-NONE-|||0

S There is a lamp in the car .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S my sister works in cairo .
A 0 1|||R:ORTH|||My|||REQUIRED|||-NONE-|||0
A 4 5|||R:ORTH|||Cairo|||REQUIRED|||-NONE-|||0

S Our uncle does not borrow an bag .
A 5 6|||R:DET|||a|||REQUIRED|||-NONE-|||0

S Our driver will listen to the song on Wednesday .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S He do not wait to the bus .
A 1 2|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0
A 4 5|||R:PREP|||for|||REQUIRED|||-NONE-|||0

S My doctor does not wait on the train .
A 5 6|||R:PREP|||for|||REQUIRED|||-NONE-|||0

S Last year they buy an egg .
A 3 4|||R:VERB:TENSE|||bought|||REQUIRED|||-NONE-|||0

S When does my uncle writing an article ?
A 4 5|||R:VERB:FORM|||write|||REQUIRED|||-NONE-|||0

S Why does his neighbour walk to the beach ?
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S His brother never bring six tickets .
A 3 4|||R:VERB:SVA|||brings|||REQUIRED|||-NONE-|||0

S We can drive to to the museum tomorrow .
A 3 4|||U:PREP||||||REQUIRED|||-NONE-|||0

S My teacher borrows an lamp every day .
A 3 4|||R:DET|||a|||REQUIRED|||-NONE-|||0

S We sometimes washes five cups .
A 2 3|||R:VERB:SVA|||wash|||REQUIRED|||-NONE-|||0

S last week I waited in the bus .
A 0 1|||R:ORTH|||Last|||REQUIRED|||-NONE-|||0
A 4 5|||R:PREP|||for|||REQUIRED|||-NONE-|||0

S Last week tom brought an old lamp .
A 2 3|||R:ORTH|||Tom|||REQUIRED|||-NONE-|||0

S My friends borrow a big camera every day .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our teacher waits for the doctor every week .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S This morning our teacher finished an article .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S His uncle does not listen to the the song .
A 6 7|||U:DET||||||REQUIRED|||-NONE-|||0

S Does his student sit in in the garden ?
A 4 5|||U:PREP||||||REQUIRED|||-NONE-|||0

S Peter usually waits for the doctor .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S My sisters are walking the park .
A 4 4|||M:PREP|||to|||REQUIRED|||-NONE-|||0

S Why does Omar writing a letter ?
A 3 4|||R:VERB:FORM|||write|||REQUIRED|||-NONE-|||0

S Our driver walks to the office at home .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S This morning our uncles buy a biscuit .
A 4 5|||R:VERB:TENSE|||bought|||REQUIRED|||-NONE-|||0

S The brother has five chairs .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S His cousins sit in the garage last week .
A 2 3|||R:VERB:TENSE|||sat|||REQUIRED|||-NONE-|||0

S There are two oranges in the the garage .
A 5 6|||U:DET||||||REQUIRED|||-NONE-|||0

S There is a biscuit in the garden .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Why does Peter borrow a chair ?
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Yesterday my teachers waited for doctor .
A 5 5|||M:DET|||the|||REQUIRED|||-NONE-|||0

S Last week he buys five bananas .
A 3 4|||R:VERB:TENSE|||bought|||REQUIRED|||-NONE-|||0

S Does David sell an old phone ?
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our neighbour borrowed an lamp this morning .
A 3 4|||R:DET|||a|||REQUIRED|||-NONE-|||0

S His doctor hopes to writing an article .
A 4 5|||R:VERB:FORM|||write|||REQUIRED|||-NONE-|||0

S Last week maria finished four email .
A 2 3|||R:ORTH|||Maria|||REQUIRED|||-NONE-|||0
A 5 6|||R:NOUN:NUM|||emails|||REQUIRED|||-NONE-|||0

S He always take a ticket .
A 2 3|||R:VERB:SVA|||takes|||REQUIRED|||-NONE-|||0

S You does not finish six book .
A 1 2|||R:VERB:SVA|||do|||REQUIRED|||-NONE-|||0
A 5 6|||R:NOUN:NUM|||books|||REQUIRED|||-NONE-|||0

S He does not buy an pear .
A 4 5|||R:DET|||a|||REQUIRED|||-NONE-|||0

S The cousin are good at football .
A 2 3|||R:VERB:SVA|||is|||REQUIRED|||-NONE-|||0

S You is interested in football .
A 1 2|||R:VERB:SVA|||are|||REQUIRED|||-NONE-|||0

S We sold ticket last night .
A 2 2|||M:DET|||a|||REQUIRED|||-NONE-|||0

S i should wash a plate .
A 0 1|||R:ORTH|||I|||REQUIRED|||-NONE-|||0

S They want to carry a big phone .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S When do my teacher sit on the garage ?
A 1 2|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0
A 5 6|||R:PREP|||in|||REQUIRED|||-NONE-|||0

S The uncle should writing two articles .
A 3 4|||R:VERB:FORM|||write|||REQUIRED|||-NONE-|||0

S Tom wash ten bowls after work .
A 1 2|||R:VERB:SVA|||washes|||REQUIRED|||-NONE-|||0

S They usually washes a spoon .
A 2 3|||R:VERB:SVA|||wash|||REQUIRED|||-NONE-|||0

S This morning my brother sat in the hall .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S His student are selling ten eggs .
A 2 3|||R:VERB:SVA|||is|||REQUIRED|||-NONE-|||0

S we hope to buying a phone .
A 0 1|||R:ORTH|||We|||REQUIRED|||-NONE-|||0
A 3 4|||R:VERB:FORM|||buy|||REQUIRED|||-NONE-|||0

S Our driver needs to drive to the airport .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S This morning she carried an lamp .
A 4 5|||R:DET|||a|||REQUIRED|||-NONE-|||0

S He does not listen to the the teacher .
A 5 6|||U:DET||||||REQUIRED|||-NONE-|||0

S This morning he brought an unusual chair .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S When do she finish an email ?
A 1 2|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0

S Peter should wait for for the doctor .
A 3 4|||U:PREP||||||REQUIRED|||-NONE-|||0

S This morning my friend drives to the beach .
A 4 5|||R:VERB:TENSE|||drove|||REQUIRED|||-NONE-|||0

S He brought a egg last year .
A 2 3|||R:DET|||an|||REQUIRED|||-NONE-|||0

S Her neighbours is finishing an essay .
A 2 3|||R:VERB:SVA|||are|||REQUIRED|||-NONE-|||0

S She wants to bringing a coat .
A 3 4|||R:VERB:FORM|||bring|||REQUIRED|||-NONE-|||0

S Her driver will sell a key tomorrow .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S There are two tickets in kitchen .
A 5 5|||M:DET|||the|||REQUIRED|||-NONE-|||0

S There are four umbrellas in the bedroom .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S the uncle is carrying a cheap phone .
A 0 1|||R:ORTH|||The|||REQUIRED|||-NONE-|||0

S We never brings a coat .
A 2 3|||R:VERB:SVA|||bring|||REQUIRED|||-NONE-|||0

S He takes three keys yesterday .
A 1 2|||R:VERB:TENSE|||took|||REQUIRED|||-NONE-|||0

S Yesterday she sat in the bedroom .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S They write five articles last year .
A 1 2|||R:VERB:TENSE|||wrote|||REQUIRED|||-NONE-|||0

S I usually bring a onion .
A 3 4|||R:DET|||an|||REQUIRED|||-NONE-|||0

S You is listening to the song now .
A 1 2|||R:VERB:SVA|||are|||REQUIRED|||-NONE-|||0

S Her student waited for the bus this morning .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The doctors usually take ten spoons .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The uncle can walk to the station .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S There is an apple in the kitchen .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Ben hopes to bring an banana .
A 4 5|||R:DET|||a|||REQUIRED|||-NONE-|||0

S her student works in London .
A 0 1|||R:ORTH|||Her|||REQUIRED|||-NONE-|||0

S Yesterday Tom wrote three poems .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S When do his neighbours buying six apples ?
A 4 5|||R:VERB:FORM|||buy|||REQUIRED|||-NONE-|||0

S There is a key on the garage .
A 4 5|||R:PREP|||in|||REQUIRED|||-NONE-|||0

S Last year her doctor drove to the library .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S They is very tired today .
A 1 2|||R:VERB:SVA|||are|||REQUIRED|||-NONE-|||0

S Emma has nice coat .
A 2 2|||M:DET|||a|||REQUIRED|||-NONE-|||0

S Ben has cheap umbrella .
A 2 2|||M:DET|||a|||REQUIRED|||-NONE-|||0

S My teacher are very happy today .
A 2 3|||R:VERB:SVA|||is|||REQUIRED|||-NONE-|||0

S tom must borrow a big coat on Tuesday .
A 0 1|||R:ORTH|||Tom|||REQUIRED|||-NONE-|||0

S The student is listening to the teacher now .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Her doctor work in Paris .
A 2 3|||R:VERB:SVA|||works|||REQUIRED|||-NONE-|||0

S Last week the teachers carried a ticket .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

