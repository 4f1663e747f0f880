S We need to drive to the park .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S She often listens to the news .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The uncles listen to the teacher every day .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S She are listening to the radio .
A 1 2|||R:VERB:SVA|||is|||REQUIRED|||-NONE-|||0

S There are six bananas in the garage .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S There is a phone in garden .
A 5 5|||M:DET|||the|||REQUIRED|||-NONE-|||0

S Our driver hopes to sit in the garden .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S My teacher is buying an old lamp .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Yesterday Omar finished a poem .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The driver lives Paris .
A 3 3|||M:PREP|||in|||REQUIRED|||-NONE-|||0

S The neighbour is very kind today .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our friends sell an biscuit at home .
A 3 4|||R:DET|||a|||REQUIRED|||-NONE-|||0

S Lucy usually brings an umbrella .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Yesterday she waited to the train .
A 3 4|||R:PREP|||for|||REQUIRED|||-NONE-|||0

S I can eating two biscuits tomorrow .
A 2 3|||R:VERB:FORM|||eat|||REQUIRED|||-NONE-|||0

S David do not take an coat .
A 1 2|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0
A 4 5|||R:DET|||a|||REQUIRED|||-NONE-|||0

S my teacher sometimes take a small umbrella .
A 0 1|||R:ORTH|||My|||REQUIRED|||-NONE-|||0
A 3 4|||R:VERB:SVA|||takes|||REQUIRED|||-NONE-|||0

S Her doctor must borrow a nice umbrella tomorrow .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our driver lives in rome .
A 4 5|||R:ORTH|||Rome|||REQUIRED|||-NONE-|||0

S His students live in tokyo .
A 4 5|||R:ORTH|||Tokyo|||REQUIRED|||-NONE-|||0

S Does emma drive to the office ?
A 1 2|||R:ORTH|||Emma|||REQUIRED|||-NONE-|||0

S Clara buys a new umbrella last year .
A 1 2|||R:VERB:TENSE|||bought|||REQUIRED|||-NONE-|||0

S He is keen in football .
A 3 4|||R:PREP|||on|||REQUIRED|||-NONE-|||0

S The doctors are tired of science .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The sister do not eat an pear .
A 2 3|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0
A 5 6|||R:DET|||a|||REQUIRED|||-NONE-|||0

S Maria should take expensive coat .
A 3 3|||M:DET|||an|||REQUIRED|||-NONE-|||0

S Ben is finishing two emails .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last year you walked to the airport .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S emma finishes a letter every week .
A 0 1|||R:ORTH|||Emma|||REQUIRED|||-NONE-|||0

S my brother waited for the train this morning .
A 0 1|||R:ORTH|||My|||REQUIRED|||-NONE-|||0

S Tom sells four onions yesterday .
A 1 2|||R:VERB:TENSE|||sold|||REQUIRED|||-NONE-|||0

S His doctors is borrowing a key now .
A 2 3|||R:VERB:SVA|||are|||REQUIRED|||-NONE-|||0

S His driver never sells an camera .
A 4 5|||R:DET|||a|||REQUIRED|||-NONE-|||0

S Yesterday we borrowed a unusual umbrella .
A 3 4|||R:DET|||an|||REQUIRED|||-NONE-|||0

S My teachers take two umbrellas after work .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S David never walks for the hospital .
A 3 4|||R:PREP|||to|||REQUIRED|||-NONE-|||0

S Last year her driver walked to to the beach .
A 5 6|||U:PREP||||||REQUIRED|||-NONE-|||0

S His cousin sells a phone last night .
A 2 3|||R:VERB:TENSE|||sold|||REQUIRED|||-NONE-|||0

S Our doctor listens to the teacher every day .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Her drivers borrowed a coat last year .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S There are six bananas in the kitchen .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S you borrow a chair after work .
A 0 1|||R:ORTH|||You|||REQUIRED|||-NONE-|||0

S Her brother does not finish an email .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Her cousin has a cheap coat .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S When does her sister drive to the the station ?
A 6 7|||U:DET||||||REQUIRED|||-NONE-|||0

S My friends finish poem every morning .
A 3 3|||M:DET|||a|||REQUIRED|||-NONE-|||0

S Tom does not listening to the news .
A 3 4|||R:VERB:FORM|||listen|||REQUIRED|||-NONE-|||0

S When does his doctor drive to to the airport ?
A 5 6|||U:PREP||||||REQUIRED|||-NONE-|||0

S Last night I waited for the taxi .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Anna has small chair .
A 2 2|||M:DET|||a|||REQUIRED|||-NONE-|||0

S She are interested in art .
A 1 2|||R:VERB:SVA|||is|||REQUIRED|||-NONE-|||0

S The sister waits the bus at home .
A 3 3|||M:PREP|||for|||REQUIRED|||-NONE-|||0

S This morning our neighbour took a camera .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our neighbour is bringing a big phone .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S He must go to the beach on Friday .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S We will driving to the museum .
A 2 3|||R:VERB:FORM|||drive|||REQUIRED|||-NONE-|||0

S The sister carries five lamps yesterday .
A 2 3|||R:VERB:TENSE|||carried|||REQUIRED|||-NONE-|||0

S They takes a nice bag at home .
A 1 2|||R:VERB:SVA|||take|||REQUIRED|||-NONE-|||0

S He have a cheap lamp .
A 1 2|||R:VERB:SVA|||has|||REQUIRED|||-NONE-|||0

S The uncles work in in Tokyo .
A 3 4|||U:PREP||||||REQUIRED|||-NONE-|||0

S There are five phones in the car .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S His brother sold a key this morning .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last year our uncles washed a spoon .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Her teacher works in Rome .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S His neighbour sits in the the garden every morning .
A 4 5|||U:DET||||||REQUIRED|||-NONE-|||0

S They plan to go to to the market .
A 4 5|||U:PREP||||||REQUIRED|||-NONE-|||0

S Omar buys two cameras every week .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S She carried old umbrella this morning .
A 2 2|||M:DET|||an|||REQUIRED|||-NONE-|||0

S He is good at art .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S We are going to the beach now .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S This morning her friend carries a key .
A 4 5|||R:VERB:TENSE|||carried|||REQUIRED|||-NONE-|||0

S They always wait for taxi .
A 4 4|||M:DET|||the|||REQUIRED|||-NONE-|||0

S anna never finishes a book .
A 0 1|||R:ORTH|||Anna|||REQUIRED|||-NONE-|||0

S There are five spoons in the garden .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Tom do not sell an umbrella .
A 1 2|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0

S Her driver went of the library last week .
A 3 4|||R:PREP|||to|||REQUIRED|||-NONE-|||0

S The cousin have ten coats .
A 2 3|||R:VERB:SVA|||has|||REQUIRED|||-NONE-|||0

S Yesterday we sold ten keys .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S She is tired at football .
A 3 4|||R:PREP|||of|||REQUIRED|||-NONE-|||0

S There is an cup in kitchen .
A 2 3|||R:DET|||a|||REQUIRED|||-NONE-|||0
A 5 5|||M:DET|||the|||REQUIRED|||-NONE-|||0

S You listen to to the teacher after work .
A 2 3|||U:PREP||||||REQUIRED|||-NONE-|||0

S When does she sell an new chair ?
A 4 5|||R:DET|||a|||REQUIRED|||-NONE-|||0

S There is an cake in the kitchen .
A 2 3|||R:DET|||a|||REQUIRED|||-NONE-|||0

S My brother walks to the office every morning .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Why do the friends wash an plate ?
A 5 6|||R:DET|||a|||REQUIRED|||-NONE-|||0

S Why does David take a phone ?
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S They will sit in the the hall .
A 4 5|||U:DET||||||REQUIRED|||-NONE-|||0

S The teachers have an unusual key .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Peter usually sells banana .
A 3 3|||M:DET|||a|||REQUIRED|||-NONE-|||0

S Yesterday she brought biscuit .
A 3 3|||M:DET|||a|||REQUIRED|||-NONE-|||0

S Our brothers finishes three essays after work .
A 2 3|||R:VERB:SVA|||finish|||REQUIRED|||-NONE-|||0

S She must walk for the cinema tomorrow .
A 3 4|||R:PREP|||to|||REQUIRED|||-NONE-|||0

S Anna will wait for train .
A 4 4|||M:DET|||the|||REQUIRED|||-NONE-|||0

S Her cousins will buy a camera .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S She sits in the garage this morning .
A 1 2|||R:VERB:TENSE|||sat|||REQUIRED|||-NONE-|||0

S There are two egg in the hall .
A 3 4|||R:NOUN:NUM|||eggs|||REQUIRED|||-NONE-|||0

S There is a banana to the bedroom .
A 4 5|||R:PREP|||in|||REQUIRED|||-NONE-|||0

S The brothers is tired of football .
A 2 3|||R:VERB:SVA|||are|||REQUIRED|||-NONE-|||0

S Our cousin goes to library every morning .
A 4 4|||M:DET|||the|||REQUIRED|||-NONE-|||0

S His neighbour write an essay every day .
A 2 3|||R:VERB:SVA|||writes|||REQUIRED|||-NONE-|||0

